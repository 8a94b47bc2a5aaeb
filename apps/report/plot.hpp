#pragma once

#include "report/axis.hpp"
#include "report/study.hpp"

namespace dunlin::report {

/// Over the seeds that have come this far.
struct CurvePoint {
  double x = 0;
  double mean = 0;
  double least = 0;
  double most = 0;
};

struct Curve {
  std::size_t experiment = 0;
  bool has_band = false;
  std::vector<CurvePoint> points;
};

/// No more points than it can show, and none that its axes cannot take.
struct Plot {
  Axis x;
  Axis y;
  std::vector<Curve> curves;
  bool hides_zeros = false;
};

Plot make_plot(const Study& study, const Quantity& metric, const Quantity& abscissa);

}  // namespace dunlin::report
