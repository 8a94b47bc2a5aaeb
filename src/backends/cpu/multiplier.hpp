#pragma once

#include <dunlin/base/precision.hpp>

#include "backends/cpu/lookahead.hpp"
#include "backends/cpu/memory.hpp"
#include "backends/cpu/onednn.hpp"

namespace dunlin::cpu {

/// One thread's matrix products, each by the library or kernel that is fastest for it. The choice
/// never depends on a timing, so results repeat to the bit.
class Multiplier {
 public:
  explicit Multiplier(Precision precision) : precision_(precision) {}

  /// In bf16 this rounds the operands first.
  void multiply(const Product<float>& product);
  void multiply(const Product<double>& product);

  void multiply_unrounded(const Product<float>& product);

  /// Unrounded too, and it may pair terms. Terms that are all zero then need not sum to zero,
  /// which matters to a dense layer under DSignSGD and not to a sum over many pixels.
  void multiply_in_convolution(const Product<float>& product);
  void multiply_in_convolution(const Product<double>& product) { multiply(product); }

  /// For copies of operands, during one product.
  Scratch& copies() { return copies_; }

  Lookahead& lookahead() { return lookahead_; }

 private:
  /// False if the product does not suit that kernel.
  template <class T>
  bool multiply_in_tiles(const Product<T>& product);

  Precision precision_;
  OneDnn onednn_;
  Scratch copies_;
  Lookahead lookahead_;
};

}  // namespace dunlin::cpu
