#include "report/plot.hpp"

#include <algorithm>
#include <cmath>

namespace dunlin::report {
namespace {

/// Ratios of such numbers do not overflow.
bool is_drawable(double value) {
  return value == 0 || (std::abs(value) > 1e-100 && std::abs(value) < 1e100);
}

std::vector<CurvePoint> mean_over_seeds(const std::vector<Run>& runs, const std::string& progress,
                                        const std::string& x, const std::string& y) {
  const Run& longest = *std::max_element(runs.begin(), runs.end(), [](const Run& a, const Run& b) {
    return a.history.rows.size() < b.history.rows.size();
  });
  std::vector<CurvePoint> points;
  for (std::size_t row = 0; row < longest.history.rows.size(); ++row) {
    CurvePoint point{0, 0, HUGE_VAL, -HUGE_VAL};
    double count = 0;
    for (const Run& run : runs) {
      const double value = run.cell(row, y);
      if (run.cell(row, progress) != longest.cell(row, progress) || !is_drawable(value)) continue;
      point = {point.x + run.cell(row, x), point.mean + value, std::min(point.least, value),
               std::max(point.most, value)};
      ++count;
    }
    point.x /= count;
    point.mean /= count;
    // The mean time falls back where a slow seed ends.
    if (is_drawable(point.x) && point.x >= (points.empty() ? 0 : points.back().x))
      points.push_back(point);
  }
  return points;
}

struct Extent {
  double least = HUGE_VAL;
  double least_positive = HUGE_VAL;
  double most = -HUGE_VAL;

  void add(double value) {
    least = std::min(least, value);
    most = std::max(most, value);
    if (value > 0) least_positive = std::min(least_positive, value);
  }

  bool spans(double factor) const { return least >= 0 && most > factor * least_positive; }
};

/// Runs that have diverged leave the plot, and do not flatten the others.
void fit_axes(Plot& plot, const Study& study, const Quantity& metric, const Quantity& abscissa) {
  const auto diverged = [&](const Curve& curve) {
    return study.experiments[curve.experiment].diverged();
  };
  const bool all_diverged = std::all_of(plot.curves.begin(), plot.curves.end(), diverged);
  Extent x;
  Extent y;
  Extent ends;
  for (const Curve& curve : plot.curves) {
    const bool counts = all_diverged || !diverged(curve);
    for (const CurvePoint& point : curve.points) {
      x.add(point.x);
      if (counts)
        for (const double value : {point.least, point.mean, point.most}) y.add(value);
    }
    if (study.experiments[curve.experiment].runs.front().ended()) ends.add(curve.points.back().x);
  }
  const bool log_x = ends.spans(15);
  const bool log_y = metric.kind != Quantity::Kind::accuracy &&
                     y.spans(metric.kind == Quantity::Kind::error ? 10 : 50);
  plot.x = make_axis(abscissa, log_x ? x.least_positive : 0, x.most, log_x);
  plot.y = make_axis(metric, log_y ? y.least_positive : y.least, y.most, log_y);
}

/// The ends, and between them the mean of each of so many strips.
std::vector<CurvePoint> thinned(const std::vector<CurvePoint>& points, const Axis& x,
                                double strips) {
  if (std::ssize(points) <= std::lround(strips)) return points;
  const auto strip = [&](const CurvePoint& point) {
    return std::floor(strips * x.position(point.x));
  };
  std::vector<CurvePoint> kept{points.front()};
  const auto last = points.end() - 1;
  for (auto next = points.begin() + 1; next < last;) {
    const double own = strip(*next);
    CurvePoint sum;
    double count = 0;
    for (; next < last && strip(*next) == own; ++next, ++count) {
      sum = {sum.x + next->x, sum.mean + next->mean, sum.least + next->least,
             sum.most + next->most};
    }
    kept.push_back({sum.x / count, sum.mean / count, sum.least / count, sum.most / count});
  }
  kept.push_back(*last);
  return kept;
}

}  // namespace

Plot make_plot(const Study& study, const Quantity& metric, const Quantity& abscissa) {
  const std::string progress = abscissas_of(study.solver).front().column;
  const auto is_empty = [](const Curve& curve) { return curve.points.empty(); };
  Plot plot;
  for (std::size_t i = 0; i < study.experiments.size(); ++i) {
    const Experiment& experiment = study.experiments[i];
    plot.curves.push_back(
        {i, experiment.runs.size() > 1 && !experiment.diverged(),
         mean_over_seeds(experiment.runs, progress, abscissa.column, metric.column)});
  }
  std::erase_if(plot.curves, is_empty);
  if (plot.curves.empty()) return plot;
  fit_axes(plot, study, metric, abscissa);
  const double strips = std::clamp(2000.0 / static_cast<double>(plot.curves.size()), 30.0, 300.0);
  for (Curve& curve : plot.curves) {
    plot.hides_zeros |=
        0 < std::erase_if(curve.points, [&](const CurvePoint& point) {
          return (plot.x.logarithmic && point.x <= 0) || (plot.y.logarithmic && point.mean <= 0);
        });
    curve.points = thinned(curve.points, plot.x, strips);
    for (CurvePoint& point : curve.points) point.least = std::max(point.least, plot.y.low);
  }
  std::erase_if(plot.curves, is_empty);
  return plot;
}

}  // namespace dunlin::report
