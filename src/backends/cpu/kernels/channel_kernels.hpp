#pragma once

#include <cstddef>

namespace dunlin::cpu {

/// Rows of `channels` numbers, end to end.
struct Extent {
  std::size_t rows = 0;
  std::size_t channels = 0;
};

/// scale × values + shift, with a scale and a shift for each channel. Any pointer may be null.
template <class T>
struct Affine {
  const T* values = nullptr;
  const T* scale = nullptr;
  const T* shift = nullptr;
};

/// The way back through `join`. Any pointer but the first two may be null.
template <class T>
struct JoinGradient {
  const T* gradient = nullptr;
  T* result = nullptr;
  const T* addend = nullptr;     ///< a second gradient; it may be `result`
  const T* activated = nullptr;  ///< what the ReLU gave
  T* sums = nullptr;             ///< gains Σ result, then Σ result × main, then Σ result × skip
  const T* main = nullptr;
  const T* skip = nullptr;
};

/// Passes over activations with coefficients or sums for each channel. Outputs may be inputs.
template <class T>
class ChannelKernels {
 public:
  virtual ~ChannelKernels() = default;

  /// out = main + skip, through a ReLU if asked.
  virtual void join(Extent extent, Affine<T> main, Affine<T> skip, bool relu, T* out) const = 0;
  virtual void join_gradient(Extent extent, const JoinGradient<T>& job) const = 0;

  /// `sums` gains Σ z, then Σ z².
  virtual void moments(Extent extent, const T* z, T* sums) const = 0;
};

template <class T>
const ChannelKernels<T>& channel_kernels();

}  // namespace dunlin::cpu
