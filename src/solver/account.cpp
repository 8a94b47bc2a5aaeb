#include "solver/account.hpp"

#include <dunlin/base/range.hpp>

#include <algorithm>

namespace dunlin {

State Account::state() {
  return {{"step_seconds", one_number(step_seconds)},
          {"wait_seconds", one_number(wait_seconds)},
          {"scoring_seconds", one_number(scoring_seconds)},
          {"observer_seconds", one_number(observer_seconds)},
          {"checkpoint_seconds", one_number(checkpoint_seconds)},
          {"bytes_sent", one_number(bytes_sent)}};
}

Metrics Account::summary(const Communicator& comm) const {
  const double computing = step_seconds - wait_seconds;
  const double longest = comm.max(computing);
  const double slowest = comm.min(computing == longest ? comm.rank() : comm.size());
  return {{"compute_seconds", comm.mean(computing)},
          {"wait_seconds", comm.mean(wait_seconds)},
          {"scoring_seconds", comm.mean(scoring_seconds)},
          {"io_seconds", comm.mean(observer_seconds + checkpoint_seconds)},
          {"checkpoint_seconds", comm.mean(checkpoint_seconds)},
          {"slowest_agent", static_cast<std::int64_t>(slowest)},
          {"slowest_agent_compute_seconds", longest}};
}

StepTimes::StepTimes(std::int64_t steps) : stride_(ceil_div<std::int64_t>(steps, 1 << 16)) {
  sample_.reserve(ceil_div(steps, stride_));
}

void StepTimes::add(double seconds) {
  if (count_++ % stride_ == 0) sample_.push_back(seconds);
}

double StepTimes::median_after_first() {
  const auto first = sample_.begin() + (sample_.size() > 1 ? 1 : 0);
  std::sort(first, sample_.end());
  const auto count = sample_.end() - first;
  return (first[(count - 1) / 2] + first[count / 2]) / 2;
}

}  // namespace dunlin
