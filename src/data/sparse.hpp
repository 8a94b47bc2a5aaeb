#pragma once

#include <dunlin/data/samples.hpp>

namespace dunlin {

/// Calls visit(feature, value) for each value that is stored of a sample: all, if it is dense.
template <class Visit>
void for_each_stored(const Samples& samples, std::size_t row, const Visit& visit) {
  const auto walk = [&](const auto& values) {
    if (const auto& sparse = samples.sparse) {
      for (std::size_t i = sparse->starts[row]; i < sparse->starts[row + 1]; ++i) {
        visit(sparse->columns[i], values[i]);
      }
      return;
    }
    const std::size_t features = samples.shape.size();
    for (std::size_t j = 0; j < features; ++j) visit(j, values[row * features + j]);
  };
  std::visit(walk, samples.values);
}

/// Refuses sparse samples whose pattern does not fit their values and their shape.
void check_pattern(const Samples& samples);

/// A sparse source need not mention its last features. So sparse samples take the width of the
/// table that a model was trained on, and lose the features beyond it. Others stay as they are.
void fit_features(Samples& samples, Shape shape);

/// The size of the values with their zeros.
double dense_bytes(const Samples& samples);

void make_dense(Samples& samples);

}  // namespace dunlin
