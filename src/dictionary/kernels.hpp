#pragma once

#include <dunlin/compute/vector.hpp>

#include <memory>

namespace dunlin::dictionary {

/// What the sparse codes of some samples add up to. With codes X = YF + 1c, and X̂ as X but with
/// column j's entries under λ_j zeroed, the rows of a vector of `rows(...)` × n hold, in this
/// order:
struct CodeSums {
  enum Row : std::size_t {
    kept,            ///< 1ᵀX̂
    dropped,         ///< 1ᵀ(X − X̂)
    dropped_length,  ///< 1ᵀ|X − X̂|
    dropped_count,
    samples,  ///< left for their number
    products  ///< n rows of X̂ᵀY, and then, if asked for, n rows of X̂ᵀX̂
  };

  static constexpr std::size_t rows(std::size_t n, bool with_gram) {
    return products + (with_gram ? 2 : 1) * n;
  }
};

/// Passes over samples that are rows of n numbers. `rows` says which, and may be empty.
class SamplePasses {
 public:
  virtual ~SamplePasses() = default;

  /// G = (AY)^∘3 Yᵀ, the gradient of ¼‖AY‖₄⁴. A and G are n×n.
  virtual void l4_gradient(const Vector& samples, Range rows, const Vector& a, Vector& g) = 0;

  /// `coder` holds the n rows of F, then c, then λ. The size of `sums` says whether X̂ᵀX̂ is wanted.
  virtual void code_sums(const Vector& samples, Range rows, const Vector& coder, Vector& sums) = 0;
};

/// c = ab on the host, for matrices that are stored row after row. a is `rows` × `depth`.
using HostProduct = std::function<void(const float* a, const float* b, float* c, std::size_t rows,
                                       std::size_t depth, std::size_t columns)>;

/// What a back end supplies for dictionary learning.
class Kernels {
 public:
  virtual ~Kernels() = default;

  virtual std::unique_ptr<SamplePasses> make_sample_passes(std::size_t n) = 0;

  /// Shares `all` among the host's threads, and gives each its products.
  virtual void split_on_host(Range all,
                             const std::function<void(const HostProduct&, Range)>& work) = 0;
};

}  // namespace dunlin::dictionary
