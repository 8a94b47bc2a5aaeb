#include "solver/solver.hpp"

#include <dunlin/base/range.hpp>

#include "base/resources.hpp"
#include "solver/status_word.hpp"

#include <algorithm>

namespace dunlin {
namespace {

/// The steps' total time, and an even sample of them for the median.
class StepTimes {
 public:
  explicit StepTimes(std::int64_t steps) : stride_(ceil_div<std::int64_t>(steps, 1 << 16)) {}

  void add(std::int64_t k, double seconds) {
    total_ += seconds;
    if (k % stride_ == 0) sample_.push_back(seconds);
  }

  double total() const { return total_; }

  double median_after_first() {
    const auto first = sample_.begin() + (sample_.size() > 1 ? 1 : 0);
    std::sort(first, sample_.end());
    const auto count = sample_.end() - first;
    return (first[(count - 1) / 2] + first[count / 2]) / 2;
  }

 private:
  std::int64_t stride_;
  double total_ = 0;
  std::vector<double> sample_;
};

/// This agent's first failure, and the step that it came in.
struct Failure {
  std::optional<Error> error;
  std::int64_t step = 0;

  template <class Work>
  void watch(std::int64_t k, const Work& work) {
    try {
      work();
    } catch (...) {
      if (!error) *this = {current_error(), k};
    }
  }
};

}  // namespace

Outcome solve(const Communicator& comm, Iteration& iteration, Pace pace, const Observer& observer) {
  constexpr std::int64_t check_every = 8;
  StatusWord status(comm);
  StepTimes times(pace.steps);
  Failure failure;
  Outcome outcome;
  while (outcome.steps < pace.steps && !outcome.converged) {
    const std::int64_t k = outcome.steps;
    const std::int64_t done = ++outcome.steps;
    const bool reports = done % pace.report_every == 0 || done == pace.steps;
    const bool checks = reports || done % check_every == 0;

    const Stopwatch clock;
    failure.watch(k, [&] { iteration.step(k); });
    if (checks) failure.watch(k, [&] { iteration.inspect(k); });
    times.add(k, clock.seconds());
    if (observer.on_step) failure.watch(k, [&] { observer.on_step(done, pace.steps); });
    if (!checks) continue;

    auto own = reports && iteration.converged() ? StatusWord::converged : StatusWord::running;
    if (failure.error) own = StatusWord::failed;
    const auto state = reports ? status.settle(own) : status.exchange(own);
    if (state == StatusWord::failed) comm.throw_first(failure.error, failure.step);
    if (!reports) continue;

    outcome.converged = state == StatusWord::converged;
    outcome.last_report = iteration.report(done, comm.max(times.total()));
    comm.together([&] {
      if (observer.on_report) observer.on_report(outcome.last_report);
    });
  }
  outcome.step_seconds = comm.max(times.median_after_first());
  return outcome;
}

}  // namespace dunlin
