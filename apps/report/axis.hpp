#pragma once

#include "report/quantity.hpp"

namespace dunlin::report {

struct Tick {
  double at = 0;
  std::string label;
};

struct Axis {
  std::string title;
  double low = 0;
  double high = 1;
  bool logarithmic = false;
  std::vector<Tick> ticks;

  /// From 0 at the low end to 1 at the high one.
  double position(double value) const;
};

/// Round ticks around these finite values. A logarithmic axis needs positive ones.
Axis make_axis(const Quantity& quantity, double least, double most, bool logarithmic);

}  // namespace dunlin::report
