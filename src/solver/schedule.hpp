#pragma once

#include <dunlin/objective/objective.hpp>

#include <string_view>

namespace dunlin {

/// η_k, as a pure function of k.
class StepSchedule {
 public:
  /// step, constant, cosine or diminishing.
  StepSchedule(std::string_view name, double first_size, std::int64_t steps,
               std::int64_t steps_per_epoch);

  Step operator()(std::int64_t k) const { return {k, size(k), size(k > 0 ? k - 1 : 0)}; }

 private:
  /// η_k / η_0, from k and the lengths of the run and of an epoch.
  using Decay = double (*)(double k, double steps, double epoch);

  double size(std::int64_t k) const;

  Decay decay_;
  double first_size_;
  double steps_;
  double steps_per_epoch_;
};

}  // namespace dunlin
