#pragma once

#include <vector>

namespace dunlin {

/// A value v of channel c enters a model as (v − mean[c]) / deviation[c].
struct Scaling {
  std::vector<double> mean;
  std::vector<double> deviation;
};

}  // namespace dunlin
