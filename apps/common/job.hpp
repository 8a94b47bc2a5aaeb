#pragma once

#include <dunlin/api/agent.hpp>
#include <dunlin/io/dataset.hpp>

#include "common/command_line.hpp"
#include "common/progress.hpp"
#include "io/hdf5_writer.hpp"
#include "io/run_folder.hpp"

namespace dunlin::app {

/// What both solvers' commands do around the solve: options, the run's folder and the progress
/// display. All its functions are collective.
class Job {
 public:
  /// `own` are the options of this solver alone.
  Job(std::string solver, const Options& own);

  /// Reads --config and then the command line. A preset ranks just below the source that names it.
  void parse(const Arguments& arguments, const std::function<void()>& apply_preset = {});

  Agent& agent() { return *agent_; }

  /// Loads --data, or the same datasets from another `path`. A checksum under `role` tells one
  /// run's data from another's.
  Samples load(const std::string& role, const std::string& path, bool with_targets);
  const DataSource& source() const { return source_; }

  /// Claims the folder, with the options as they now stand. False if this run has finished before.
  bool begin();

  Observer observer();

  /// Writes result.h5, with `own` as this agent's row of /agents, and then summary.json.
  void finish(const Metrics& summary, const std::function<void(hdf5::Writer&)>& write_result,
              std::span<const double> own, hdf5::Dimensions shape);

  /// The type of the numbers that the run computed in.
  hid_t stored_type();

 private:
  void on_root(const std::function<void()>& work) const;

  std::string solver_;
  DataSource source_;
  AgentOptions agent_options_;
  std::string out_;
  std::string config_;
  std::string progress_style_ = "auto";
  bool overwrite_ = false;
  bool save_agents_ = false;
  Options options_;
  Settings checksums_;
  std::vector<Path> inputs_;
  std::optional<Agent> agent_;
  std::optional<Progress> progress_;
  std::optional<RunFolder> folder_;
};

}  // namespace dunlin::app
