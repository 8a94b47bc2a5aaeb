#pragma once

#include <vector>

namespace dunlin {

/// How a model's outputs relate to the user's labels or values.
struct Coding {
  /// The labels in ascending order, which is that of the outputs. Empty in regression.
  std::vector<double> classes;
  /// In regression, an output z stands for mean + deviation × z.
  double mean = 0;
  double deviation = 1;
};

}  // namespace dunlin
