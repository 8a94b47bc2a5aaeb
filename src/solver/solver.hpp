#pragma once

#include <dunlin/base/metrics.hpp>
#include <dunlin/comm/communicator.hpp>

namespace dunlin {

/// What the solver's loop drives.
class Iteration {
 public:
  virtual ~Iteration() = default;

  /// Step k, from 0. It may throw once its exchanges are over, and is called even after that, until
  /// all agents know.
  virtual void step(std::int64_t k) = 0;

  /// Throws if the state after step k is unusable. It is called every few steps.
  virtual void inspect(std::int64_t /*k*/) {}

  /// The run ends at the first report at which all agents say so.
  virtual bool converged() const { return false; }

  /// Collective. `seconds` is the slowest agent's time in steps so far.
  virtual Metrics report(std::int64_t done, double seconds) = 0;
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
};

/// Collective. The earliest failure on any agent is thrown on all.
Outcome solve(const Communicator& comm, Iteration& iteration, Pace pace, const Observer& observer);

}  // namespace dunlin
