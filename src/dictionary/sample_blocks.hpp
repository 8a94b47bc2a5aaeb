#pragma once

#include <dunlin/data/samples.hpp>

#include "dictionary/algebra.hpp"

namespace dunlin::dictionary {

/// Calls visit(first row, scale × rows) for blocks of the samples.
template <class Visit>
void for_blocks(const Samples& samples, double scale, const Visit& visit) {
  using Eigen::Index;
  const Range all{0, samples.size()};
  const std::size_t n = samples.shape.size();
  const std::size_t block_rows = std::max<std::size_t>(256, n / 2);
  Matrix block;
  for (std::size_t first = 0; first < all.size; first += block_rows) {
    block.resize(static_cast<Index>(all.piece(first, block_rows).size), static_cast<Index>(n));
    const auto convert = [&](const auto& values) {
      for (Index i = 0; i < block.size(); ++i) block.data()[i] = scale * values[first * n + i];
    };
    std::visit(convert, samples.values);
    visit(first, block);
  }
}

}  // namespace dunlin::dictionary
