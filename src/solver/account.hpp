#pragma once

#include <dunlin/base/metrics.hpp>
#include <dunlin/comm/communicator.hpp>
#include <dunlin/compute/state.hpp>

namespace dunlin {

/// What one agent has spent on a run, over all the jobs that led to its present state.
struct Account {
  double step_seconds = 0;
  double wait_seconds = 0;  ///< the part of the steps in which it waited for its neighbours
  double scoring_seconds = 0;
  double observer_seconds = 0;
  double checkpoint_seconds = 0;
  double bytes_sent = 0;

  State state();

  /// Collective. The agents' mean times, and who computed longest.
  Metrics summary(const Communicator& comm) const;
};

/// An even sample of the steps' times, for their median.
class StepTimes {
 public:
  explicit StepTimes(std::int64_t steps);

  void add(double seconds);
  double median_after_first();

 private:
  std::int64_t stride_;
  std::int64_t count_ = 0;
  std::vector<double> sample_;
};

}  // namespace dunlin
