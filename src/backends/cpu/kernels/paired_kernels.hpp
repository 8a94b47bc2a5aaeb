#pragma once

#include "backends/cpu/lookahead.hpp"
#include "backends/cpu/matrix.hpp"

// Winograd's inner product of 1968 trades half the multiplications for additions:
//   a₁b₁ + a₂b₂ = (a₁ + b₂)(a₂ + b₁) − a₁a₂ − b₁b₂,
// where the last two terms are summed once for a whole row of a or column of b. On a core whose
// adders work beside its multipliers, two thirds of the terms taken so keep all of them busy.
//
// Rows and columns are first scaled to a largest entry of 1. So an entry's error is relative to its
// own row and column, and a row or a column of zeros gives exact zeros.

namespace dunlin::cpu {

class PairedKernels {
 public:
  static constexpr std::size_t workspace_size = 1 << 18;
  static constexpr std::size_t column_grain = 32;

  virtual ~PairedKernels() = default;

  /// Whether it beats the plain form on this processor.
  virtual bool pays(const Product<float>& product) const = 0;

  /// The rows of b must be contiguous, and a multiple of `column_grain` long. The contiguous lines
  /// of a must be a multiple of 16 long.
  virtual void multiply(const Product<float>& product, float* workspace,
                        Lookahead& lookahead) const = 0;
};

const PairedKernels& paired_kernels();

}  // namespace dunlin::cpu
