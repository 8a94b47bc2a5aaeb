#pragma once

#include <dunlin/base/observer.hpp>
#include <dunlin/gossip/gossip.hpp>

#include "io/state_file.hpp"

namespace dunlin {

inline constexpr std::int64_t steps_between_inspections = 8;

/// Where a run stands, for a report.
struct Milestone {
  std::int64_t steps = 0;
  double seconds = 0;     ///< the slowest agent's time in steps
  double bytes_sent = 0;  ///< the agents' mean
};

/// What the solver's loop drives.
class Iteration {
 public:
  virtual ~Iteration() = default;

  /// Step k, from 0. It may throw once its exchanges are over, and is called even after that, until
  /// all agents know.
  virtual void step(std::int64_t k) = 0;

  /// Throws if the state after step k is unusable. It is called every few steps, and before a
  /// checkpoint.
  virtual void inspect(std::int64_t /*k*/) {}

  /// A stage ends at the first report at which all agents say so.
  virtual bool converged() const { return false; }

  /// Collective, after that report. False ends the run.
  virtual bool next_stage() { return false; }

  /// Collective.
  virtual Metrics report(const Milestone& milestone) = 0;

  /// All that the next step and later reports depend on, but for the gossip's own.
  virtual State state() = 0;
  virtual Identity identity() const = 0;
};

struct Pace {
  std::int64_t steps = 0;         ///< at most
  std::int64_t report_every = 1;  ///< and after the last step
};

struct Outcome {
  std::int64_t steps = 0;
  bool converged = false;
  double step_seconds = 0;  ///< the median after the first step, on the slowest agent
  Metrics last_report;
  Metrics account;
};

/// The summary of a run of steps on so many parameters.
Metrics summary_of(const Outcome& outcome, std::size_t parameters, const Communicator& comm);

/// Collective. The earliest failure on any agent is thrown on all.
Outcome solve(const Communicator& comm, Gossip& gossip, Iteration& iteration, Pace pace,
              const Observer& observer, const CheckpointOptions& checkpoints = {});

}  // namespace dunlin
