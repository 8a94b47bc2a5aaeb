#include "api/watched_objective.hpp"

#include "base/fail.hpp"

#include <cmath>
#include <numeric>

namespace dunlin {

WatchedObjective::WatchedObjective(Objective& objective, int agent, std::int64_t steps_per_epoch)
    : objective_(objective), agent_(agent), values_(steps_per_epoch) {}

double WatchedObjective::subgradient(const Vector& x, Step k, Vector& g) {
  constexpr double most_growth = 1e12;
  double value = NAN;
  // A user's function is not called again once it has failed.
  if (std::exchange(failed_, true)) return value;
  error_.attempt([&] {
    value = objective_.subgradient(x, k, g);
    values_[k.index % values_.size()] = value;
    if (k.index == 0) start_ = 1 + std::abs(value);
    if (!std::isfinite(value) || value > most_growth * start_) {
      diverged(k.index, fmt::format("its loss is {:.3g}", std::abs(value)));
    }
    failed_ = false;
  });
  return value;
}

void WatchedObjective::inspect(const Vector& z, std::int64_t k) const {
  if (!std::isfinite(norm(z))) diverged(k, "its parameters are no longer finite");
}

void WatchedObjective::inspect_end(std::int64_t k, double ceiling) const {
  const double mean = epoch_mean(k + 1);
  if (mean <= std::max(ceiling, 100 * start_)) return;
  diverged(k, fmt::format("its loss has risen from {:.3g} to {:.3g}", start_ - 1, mean));
}

double WatchedObjective::epoch_mean(std::int64_t done) const {
  const auto count = static_cast<double>(std::min(done, std::ssize(values_)));
  return std::accumulate(values_.begin(), values_.end(), 0.0) / count;
}

void WatchedObjective::diverged(std::int64_t k, const std::string& symptom) const {
  throw Error(Status::diverged,
              fmt::format("diverged at step {} on agent {}: {}; try a smaller --step-size", k + 1,
                          agent_, symptom));
}

}  // namespace dunlin
