#pragma once

#include "report/options.hpp"
#include "report/quantity.hpp"

namespace dunlin::report {

/// Runs that differ only in their seeds: one curve, and one row of the table.
struct Experiment {
  std::string name;
  std::vector<Run> runs;
  RunOptions options;

  bool diverged() const { return runs.front().condition == Condition::diverged; }
  std::vector<Condition> conditions() const;
};

struct Figure {
  double mean = 0;
  double deviation = 0;
};

/// Over the seeds that have ended, or over all while none has.
std::optional<Figure> last_figure(const Experiment& experiment, std::string_view column);

/// The runs of one solver.
struct Study {
  std::string solver;
  std::vector<Experiment> experiments;
  std::vector<Quantity> metrics;
  std::vector<Quantity> abscissas;

  /// The experiment whose last figure beats all others, if they all measure the same thing.
  std::optional<std::size_t> best(const Quantity& metric) const;
};

/// As the options --metrics and --against. An empty list takes all.
struct Selection {
  std::vector<std::string> metrics;
  std::vector<std::string> against;
};

std::vector<Study> make_studies(std::vector<Run> runs, const Selection& selection);

}  // namespace dunlin::report
