#include "data/sparse_batch.hpp"

#include "data/sparse.hpp"

#include <utility>

namespace dunlin {

SparseBatch::SparseBatch(const Inputs& inputs) : sums_(inputs.offset.size()) {
  for (std::size_t j = 0; j < inputs.offset.size(); ++j) {
    if (inputs.offset[j] != 0) centre_.push_back({j, inputs.offset[j] * inputs.factor[j]});
  }
}

void SparseBatch::load(const Batch& batch) {
  entries_.clear();
  starts_.resize(1);
  for (const std::size_t row : batch.rows) {
    for_each_stored(batch.inputs.samples, row, [&](std::size_t j, double value) {
      entries_.push_back({j, value});
    });
    starts_.push_back(entries_.size());
  }
  // In a loop of their own, many of these misses of the cache are under way at once.
  for (auto& [j, value] : entries_) value *= batch.inputs.factor[j];
}

template <class T>
void SparseBatch::multiply(const T* w, double bias, double* out, std::size_t stride) const {
  for (const auto& [j, value] : centre_) bias -= value * w[j];
  for (std::size_t row = 0; row < rows(); ++row) {
    double sum = bias;
    for (std::size_t i = starts_[row]; i < starts_[row + 1]; ++i) {
      sum += entries_[i].value * w[entries_[i].feature];
    }
    out[row * stride] = sum;
  }
}

// The sums are in double, because S and c nearly cancel where a feature is far from 0.
template <class T>
double SparseBatch::add_transposed(const double* slopes, T* g, std::size_t stride) {
  double total = 0;
  for (std::size_t row = 0; row < rows(); ++row) {
    const double slope = slopes[row * stride];
    total += slope;
    for (std::size_t i = starts_[row]; i < starts_[row + 1]; ++i) {
      sums_[entries_[i].feature] += slope * entries_[i].value;
    }
  }
  for (const auto& [j, value] : centre_) {
    g[j] += static_cast<T>(std::exchange(sums_[j], 0) - total * value);
  }
  for (const auto& [j, value] : entries_) g[j] += static_cast<T>(std::exchange(sums_[j], 0));
  return total;
}

template void SparseBatch::multiply(const float*, double, double*, std::size_t) const;
template void SparseBatch::multiply(const double*, double, double*, std::size_t) const;
template double SparseBatch::add_transposed(const double*, float*, std::size_t);
template double SparseBatch::add_transposed(const double*, double*, std::size_t);

}  // namespace dunlin
