#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace dunlin::report {

/// A column of metrics.csv, as people call it.
struct Quantity {
  enum class Kind {
    count,
    seconds,
    bytes,
    accuracy,  ///< a share, and more is better
    loss,      ///< less is better
    error,     ///< less is better, by orders of magnitude
    other
  };

  std::string column;
  std::string title;
  Kind kind = Kind::other;
};

/// The figures that the solvers are known to report, in the order of their plots.
const std::vector<Quantity>& known_metrics();

/// What a solver's figures are plotted against: its progress, time and bytes.
std::vector<Quantity> abscissas_of(std::string_view solver);

struct Unit {
  double size = 1;
  std::string_view symbol;
};

/// The unit that suits a value of this size.
Unit unit_for(Quantity::Kind kind, double value);

/// "79.0%", "3.14 GB", or with a deviation "79.0 ± 0.3%".
std::string figure_text(Quantity::Kind kind, double value, double deviation = 0);

}  // namespace dunlin::report
