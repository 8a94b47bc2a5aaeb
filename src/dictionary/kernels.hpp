#pragma once

#include <dunlin/compute/vector.hpp>

#include <memory>

namespace dunlin::dictionary {

/// G = (AY)^∘3 Yᵀ, the gradient of ¼‖AY‖₄⁴. A and G are n×n; a sample is a row of n numbers.
class L4Gradient {
 public:
  virtual ~L4Gradient() = default;

  /// Over the samples in `rows`, which may be none.
  virtual void compute(const Vector& samples, Range rows, const Vector& a, Vector& g) = 0;
};

/// What a back end supplies for dictionary learning.
class Kernels {
 public:
  virtual ~Kernels() = default;

  virtual std::unique_ptr<L4Gradient> make_l4_gradient(std::size_t n) = 0;
};

}  // namespace dunlin::dictionary
