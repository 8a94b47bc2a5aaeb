#include "data/sparse_batch.hpp"

#include "data/sparse.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <memory>

namespace dunlin {
namespace {

/// For memory that is read at random, and not yet touched.
void ask_for_huge_pages(void* start, std::size_t bytes) {
  constexpr std::size_t page = 2 << 20;
  if (std::align(page, page, start, bytes) != nullptr)
    madvise(start, bytes / page * page, MADV_HUGEPAGE);
}

}  // namespace

SparseBatch::SparseBatch(const Inputs& inputs) {
  units_.reserve(inputs.factor.size());
  ask_for_huge_pages(units_.data(), units_.capacity() * sizeof(Entry));
  for (std::uint32_t j = 0; j < inputs.factor.size(); ++j) {
    const auto place = static_cast<std::uint32_t>(inputs.offset[j] != 0 ? centre_.size() + 1 : 0);
    units_.push_back({j, place, inputs.factor[j]});
    if (place > 0) centre_.push_back({j, place, inputs.offset[j] * inputs.factor[j]});
  }
}

void SparseBatch::load(const Batch& batch) {
  const Samples& samples = batch.inputs.samples;
  starts_.resize(1);
  for (const std::size_t row : batch.rows) {
    starts_.push_back(starts_.back() + stored_places(samples, row).size);
  }
  entries_.resize(starts_.back());
  const auto gather = [&](const auto& values) {
    Entry* next = entries_.data();
    for (std::size_t i = 0; i < rows(); ++i) {
      // Rows lie at random, so the processor cannot foresee them.
      const Range coming = stored_places(samples, batch.rows[std::min(i + 4, rows() - 1)]);
      for (std::size_t k = coming.first; samples.sparse && k < coming.end(); k += 8) {
        __builtin_prefetch(&values[k]);
        __builtin_prefetch(&samples.sparse->columns[k]);
      }
      for_each_stored(samples, batch.rows[i], [&](std::size_t j, double value) {
        *next++ = {static_cast<std::uint32_t>(j), 0, value};
      });
    }
  };
  std::visit(gather, samples.values);
  // In a loop of their own, many of these misses of the cache are under way at once.
  for (auto& [j, centred, value] : entries_) {
    centred = units_[j].centred;
    value *= units_[j].value;
  }
}

template <class T>
void SparseBatch::multiply(const T* w, double bias, double* out, std::size_t stride) const {
  for (const Entry& entry : centre_) bias -= entry.value * w[entry.feature];
  for (std::size_t row = 0; row < rows(); ++row) {
    double sum = bias;
    for (std::size_t i = starts_[row]; i < starts_[row + 1]; ++i) {
      sum += entries_[i].value * w[entries_[i].feature];
    }
    out[row * stride] = sum;
  }
}

// Centred features are summed in double, because S and c nearly cancel where one is far from 0.
template <class T>
double SparseBatch::add_transposed(const double* slopes, T* g, std::size_t stride) {
  centred_sums_.assign(centre_.size() + 1, 0);
  double total = 0;
  for (std::size_t row = 0; row < rows(); ++row) {
    const double slope = slopes[row * stride];
    total += slope;
    for (std::size_t i = starts_[row]; slope != 0 && i < starts_[row + 1]; ++i) {
      const auto [j, centred, value] = entries_[i];
      if (centred > 0) {
        centred_sums_[centred] += slope * value;
      } else {
        g[j] += static_cast<T>(slope * value);
      }
    }
  }
  for (const auto& [j, centred, value] : centre_) {
    g[j] += static_cast<T>(centred_sums_[centred] - total * value);
  }
  return total;
}

template void SparseBatch::multiply(const float*, double, double*, std::size_t) const;
template void SparseBatch::multiply(const double*, double, double*, std::size_t) const;
template double SparseBatch::add_transposed(const double*, float*, std::size_t);
template double SparseBatch::add_transposed(const double*, double*, std::size_t);

}  // namespace dunlin
