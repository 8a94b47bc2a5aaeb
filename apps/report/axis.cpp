#include "report/axis.hpp"

#include "report/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace dunlin::report {
namespace {

constexpr double most_intervals = 6;

/// The smallest of 1, 2 and 5 times a power of ten that is at least `least`.
double round_step(double least) {
  const double power = std::pow(10, std::floor(std::log10(least)));
  for (const double factor : {1, 2, 5}) {
    if (factor * power >= least) return factor * power;
  }
  return 10 * power;
}

Axis linear_axis(double least, double most, double unit, double least_step) {
  if (most - least <= 1e-4 * std::abs(most)) {
    const double room = most == 0 ? unit : 0.01 * std::abs(most);
    least -= least == 0 ? 0 : room;
    most += room;
  }
  const double step = std::max(round_step((most - least) / unit / most_intervals), least_step);
  const double room = 0.04 * (most - least);
  Axis axis{"", least >= 0 ? std::max(least - room, 0.0) : least - room, most + room, false, {}};
  for (auto i = std::lround(std::ceil(axis.low / unit / step)); i * step * unit <= axis.high; ++i) {
    axis.ticks.push_back({i * step * unit, number_text(i * step, 6)});
  }
  return axis;
}

Axis logarithmic_axis(double least, double most, double unit) {
  const double room = std::pow(most / least, 0.04);
  Axis axis{"", least / room, most * room, true, {}};
  const int first = static_cast<int>(std::ceil(std::log10(axis.low / unit)));
  const int last = static_cast<int>(std::floor(std::log10(axis.high / unit)));
  const int stride = 1 + static_cast<int>((last - first) / most_intervals);
  const double decades = std::log10(most / least);
  std::vector<double> factors{1};
  if (decades < 2.5) factors = {1, 3};
  if (decades < 1.5) factors = {1, 2, 5};
  const bool as_powers = factors.size() == 1 && (first < -2 || last > 4);
  for (int exponent = first - 1; exponent <= last; ++exponent) {
    for (const double factor : factors) {
      const double value = factor * std::pow(10, exponent);
      if (exponent % stride != 0 || value * unit < axis.low || value * unit > axis.high) continue;
      axis.ticks.push_back({value * unit, as_powers ? power_of_ten(exponent) : number_text(value)});
    }
  }
  return axis;
}

}  // namespace

double Axis::position(double value) const {
  return logarithmic ? std::log(value / low) / std::log(high / low) : (value - low) / (high - low);
}

Axis make_axis(const Quantity& quantity, double least, double most, bool logarithmic) {
  const Unit unit = unit_for(quantity.kind, most);
  const double least_step = quantity.kind == Quantity::Kind::count && most >= 2 ? 1 : 0;
  Axis axis = logarithmic ? logarithmic_axis(least, most, unit.size)
                          : linear_axis(least, most, unit.size, least_step);
  axis.title = quantity.title;
  if (quantity.kind == Quantity::Kind::accuracy) {
    std::erase_if(axis.ticks, [](const Tick& tick) { return tick.at > 1 + 1e-9; });
    for (Tick& tick : axis.ticks) tick.label += unit.symbol;
  } else if (!unit.symbol.empty()) {
    axis.title += fmt::format(" ({})", unit.symbol);
  }
  return axis;
}

}  // namespace dunlin::report
