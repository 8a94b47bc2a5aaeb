#pragma once

#include <dunlin/base/observer.hpp>

#include "api/run_record.hpp"
#include "common/command_line.hpp"
#include "common/progress.hpp"
#include "common/shared_options.hpp"
#include "io/hdf5_writer.hpp"

#include <cmath>

namespace dunlin::app {

/// What both solvers' commands do around the solve: options, the run's folder and the progress
/// display. All its functions are collective.
class Job {
 public:
  /// `own` are the options of this solver alone.
  Job(std::string solver, const Options& own);

  /// Gathers the options, and makes the agent.
  void parse(const Arguments& arguments, const std::function<std::string()>& apply_preset = {});

  Agent& agent() { return *agent_; }
  Path folder() const { return shared_.out; }

  /// Loads --data, or the same datasets from another `path`. A checksum under `role` tells one
  /// run's data from another's.
  Samples load(const std::string& role, const std::string& path, bool with_targets);
  const DataSource& source() const { return shared_.source; }

  /// With --start-from, has `read` take that run's result.h5 and return the iterate in it.
  void load_start(const std::function<std::span<const double>(const Path&)>& read);

  /// Once the inputs are loaded: if the folder holds this run, takes the defaults that it began
  /// with.
  void keep_earlier_choices();

  /// Claims the folder, with the options as they now stand. False if this run has finished before.
  bool begin();

  /// Runs a Training or a Learning. The folder keeps the message of one that diverges.
  template <class Solver>
  auto run(Solver& solver) {
    try {
      return std::move(solver).run(observer(), checkpoints());
    } catch (const Error& error) {
      end_with(error);
    }
  }

  /// A line for the user, from one rank.
  void say(const std::string& line) {
    comm().on_root([&] { progress_->say(line); });
  }

  /// The same for one that --progress none must not hide.
  void warn(const std::string& line) {
    comm().on_root([&] { progress_->warn(line); });
  }

  /// Writes result.h5, with `own` as this agent's row of /agents, and then summary.json.
  void finish(Metrics summary, const std::function<void(hdf5::Writer&)>& write_result,
              std::span<const double> own, hdf5::Dimensions shape);

 private:
  const Communicator& comm() const { return agent_->comm(); }
  Claim claim() const;
  Observer observer();
  CheckpointOptions checkpoints() const;
  [[noreturn]] void end_with(const Error& error) const;

  Stopwatch clock_;
  std::string solver_;
  SharedOptions shared_;
  Options options_;
  Settings given_;  ///< the options before the run fills any in
  Claim claim_;
  double time_limit_ = HUGE_VAL;
  double reading_seconds_ = 0;
  std::optional<Agent> agent_;
  std::optional<Progress> progress_;
  std::optional<RunRecord> record_;
};

}  // namespace dunlin::app
