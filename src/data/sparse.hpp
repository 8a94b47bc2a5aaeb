#pragma once

#include <dunlin/base/range.hpp>
#include <dunlin/data/samples.hpp>

namespace dunlin {

/// Where a sample's values lie among all.
inline Range stored_places(const Samples& samples, std::size_t row) {
  if (!samples.sparse) return {row * samples.shape.size(), samples.shape.size()};
  const auto& starts = samples.sparse->starts;
  return {starts[row], starts[row + 1] - starts[row]};
}

/// Calls visit(feature, value) for each value that is stored of a sample: all, if it is dense.
template <class Visit>
void for_each_stored(const Samples& samples, std::size_t row, const Visit& visit) {
  const Range places = stored_places(samples, row);
  const std::uint32_t* columns = samples.sparse ? samples.sparse->columns.data() : nullptr;
  const auto walk = [&](const auto& all) {
    const auto* values = all.data();
    for (std::size_t i = places.first; i < places.end(); ++i) {
      visit(columns != nullptr ? columns[i] : i - places.first, values[i]);
    }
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
