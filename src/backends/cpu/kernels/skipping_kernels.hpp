#pragma once

#include "backends/cpu/lookahead.hpp"
#include "backends/cpu/matrix.hpp"

// After a ReLU about half the activations are zero, and as many of the gradients. This kernel takes
// one row of a at a time, and only its other entries. Each multiplication then loads its part of b,
// which the first-level cache delivers almost as fast as the core can multiply. It skips a
// product's background z in the same way, since ab = (a − z)b + zb.

namespace dunlin::cpu {

class SkippingKernels {
 public:
  static constexpr std::size_t workspace_size = 1 << 18;

  virtual ~SkippingKernels() = default;

  /// Whether it beats the plain form on this processor, by a sample of a's entries.
  virtual bool pays(const Product<float>& product) const = 0;

  virtual void multiply(const Product<float>& product, float* workspace,
                        Lookahead& lookahead) const = 0;
};

const SkippingKernels& skipping_kernels();

}  // namespace dunlin::cpu
