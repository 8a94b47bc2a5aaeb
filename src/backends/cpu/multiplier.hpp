#pragma once

#include <dunlin/base/precision.hpp>

#include "backends/cpu/lookahead.hpp"
#include "backends/cpu/memory.hpp"
#include "backends/cpu/onednn.hpp"

namespace dunlin::cpu {

/// One thread's matrix products, each by the library or kernel that is fastest for it. The choice
/// depends on the shapes alone, so results repeat to the bit.
class Multiplier {
 public:
  explicit Multiplier(Precision precision) : precision_(precision) {}

  /// In bf16 this rounds the operands first.
  void multiply(const Product<float>& product);
  void multiply(const Product<double>& product);

  void multiply_unrounded(const Product<float>& product);

  Lookahead& lookahead() { return lookahead_; }

 private:
  Precision precision_;
  OneDnn onednn_;
  Scratch copies_;
  Lookahead lookahead_;
};

}  // namespace dunlin::cpu
