#include <dunlin/objective/loss.hpp>

#include "base/choice.hpp"

#include <algorithm>
#include <cmath>

namespace dunlin {
namespace {

using Outputs = std::span<const double>;
using Slope = std::span<double>;

/// log Σ exp(z_j) − z_y
double cross_entropy(Outputs z, double target, Slope slope) {
  const auto y = static_cast<std::size_t>(target);
  const double largest = *std::max_element(z.begin(), z.end());
  double sum = 0;
  for (std::size_t j = 0; j < z.size(); ++j) sum += slope[j] = std::exp(z[j] - largest);
  for (double& probability : slope) probability /= sum;
  slope[y] -= 1;
  return std::log(sum) + largest - z[y];
}

/// max(0, 1 − yz) for y = ±1, and Crammer and Singer's max(0, 1 + max_(j≠y) z_j − z_y).
double hinge(Outputs z, double target, Slope slope) {
  std::fill(slope.begin(), slope.end(), 0);
  if (z.size() == 1) {
    const double y = 2 * target - 1;
    if (y * z[0] >= 1) return 0;
    slope[0] = -y;
    return 1 - y * z[0];
  }
  const auto y = static_cast<std::size_t>(target);
  std::size_t rival = y == 0 ? 1 : 0;
  for (std::size_t j = 0; j < z.size(); ++j) {
    if (j != y && z[j] > z[rival]) rival = j;
  }
  if (z[y] - z[rival] >= 1) return 0;
  slope[rival] = 1;
  slope[y] = -1;
  return 1 + z[rival] - z[y];
}

/// ½ (z − y)²
double squared(Outputs z, double y, Slope slope) {
  slope[0] = z[0] - y;
  return slope[0] * slope[0] / 2;
}

/// Costs `under` for each unit that z is below y, and `over` for each above.
Loss pinball(double under, double over) {
  const auto evaluate = [=](Outputs z, double y, Slope slope) {
    slope[0] = (z[0] > y ? over : 0) - (z[0] < y ? under : 0);
    return slope[0] * (z[0] - y);
  };
  return {.task = Loss::Task::regression, .evaluate = evaluate, .slope = std::sqrt(under * over)};
}

Loss quantile(double q) {
  if (!(q > 0 && q < 1)) refuse("--loss quantile:Q needs 0 < Q < 1, not {}", q);
  return pinball(q, 1 - q);
}

}  // namespace

Loss loss_named(std::string_view name) {
  using Task = Loss::Task;
  return choose<std::function<Loss()>>(
      "loss", name,
      {{"cross-entropy", [] { return Loss{Task::classes, cross_entropy}; }},
       {"hinge", [] { return Loss{Task::margins, hinge}; }},
       {"absolute", [] { return pinball(1, 1); }},
       {"squared", [] { return Loss{Task::regression, squared, /*lipschitz=*/false}; }},
       {"quantile:Q", [&] { return quantile(argument_of("loss", name)); }}})();
}

}  // namespace dunlin
