#include "solver/schedule.hpp"

#include "base/choice.hpp"

#include <cmath>
#include <numbers>

namespace dunlin {
namespace {

double staircase(double k, double steps, double /*epoch*/) {
  double factor = 1;
  for (const double tenths : {3, 6, 8}) factor *= 10 * k >= tenths * steps ? 0.2 : 1;
  return factor;
}

double constant(double /*k*/, double /*steps*/, double /*epoch*/) { return 1; }

double cosine(double k, double steps, double /*epoch*/) {
  return (1 + std::cos(std::numbers::pi * k / steps)) / 2;
}

double diminishing(double k, double /*steps*/, double epoch) {
  return 1 / std::sqrt(1 + k / epoch);
}

}  // namespace

StepSchedule::StepSchedule(std::string_view name, double first_size, std::int64_t steps,
                           std::int64_t steps_per_epoch)
    : decay_(choose<Decay>("schedule", name,
                           {{"step", staircase},
                            {"constant", constant},
                            {"cosine", cosine},
                            {"diminishing", diminishing}})),
      first_size_(first_size),
      steps_(static_cast<double>(steps)),
      steps_per_epoch_(static_cast<double>(steps_per_epoch)) {}

double StepSchedule::size(std::int64_t k) const {
  return first_size_ * decay_(static_cast<double>(k), steps_, steps_per_epoch_);
}

}  // namespace dunlin
