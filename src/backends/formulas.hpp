#pragma once

#include "nn/kernels.hpp"

#include <cmath>
#include <cstdint>

// What the kernels of all devices compute for one element or one channel.

#ifdef __CUDACC__
#define DUNLIN_ANY_DEVICE __host__ __device__ __forceinline__
#else
#define DUNLIN_ANY_DEVICE inline __attribute__((always_inline))
#endif

namespace dunlin {

/// The upper half of a float's bits, rounded to nearest, and to even on a tie.
DUNLIN_ANY_DEVICE std::uint32_t nearest_bf16(std::uint32_t bits) {
  return (bits + 0x7fff + ((bits >> 16) & 1)) >> 16;
}

/// The pixel that an augmentation brings to (y, x), or `shape.pixels()` for one from outside.
DUNLIN_ANY_DEVICE std::size_t source_pixel(Augmentation how, Shape shape, std::size_t y,
                                           std::size_t x) {
  // A position before the first wraps around, and so is outside too.
  const std::size_t from_y = y - how.down;
  const std::size_t from_x = (how.flip ? shape.width - 1 - x : x) - how.right;
  const bool inside = from_y < shape.height && from_x < shape.width;
  return inside ? from_y * shape.width + from_x : shape.pixels();
}

/// Turns a channel's sums over a batch into the coefficients that inlets and outlets apply.
template <class T>
class ChannelNorm {
 public:
  ChannelNorm(const nn::Pass& pass, const nn::Norm& norm, Shape shape)
      : coefficients_(pass.at<T>(norm.coefficients)),
        gamma_(pass.x.data<T>() + norm.parameters),
        channels_(shape.channels),
        count_(static_cast<double>(pass.samples * shape.pixels())) {}

  DUNLIN_ANY_DEVICE T* row(nn::Norm::Row which) const { return coefficients_ + which * channels_; }

  /// From Σz and Σz². As in PyTorch, the running variance is the unbiased one.
  DUNLIN_ANY_DEVICE void measure(std::size_t c, double sum, double squares, T* running) const {
    const double mean = sum / count_;
    const double excess = squares / count_ - mean * mean;
    const double variance = excess < 0 ? 0 : excess;
    const T old_mean = running[c];
    const T old_variance = running[channels_ + c];
    normalize(c, mean, variance);
    running[c] = follow(old_mean, mean);
    if (count_ > 1) running[channels_ + c] = follow(old_variance, variance * count_ / (count_ - 1));
  }

  DUNLIN_ANY_DEVICE void recall(std::size_t c, const T* known) const {
    normalize(c, known[c], known[channels_ + c]);
  }

  /// From Σ∂y and Σ∂y·z. With ẑ the normalised z, ∂z = scale × (∂y − mean(∂y) − ẑ mean(∂y ẑ)).
  /// `gradient` is that of γ, then of β.
  DUNLIN_ANY_DEVICE void differentiate(std::size_t c, double sum, double product, T* gradient,
                                       bool add) const {
    const double mean = row(nn::Norm::mean)[c];
    const double inverse = row(nn::Norm::inverse_deviation)[c];
    const double scale = row(nn::Norm::scale)[c];
    const double of_gamma = inverse * (product - mean * sum);
    const double slope = -scale * inverse * of_gamma / count_;
    row(nn::Norm::slope)[c] = static_cast<T>(slope);
    row(nn::Norm::offset)[c] = static_cast<T>(-scale * sum / count_ - slope * mean);
    gradient[c] = static_cast<T>(of_gamma) + (add ? gradient[c] : 0);
    gradient[channels_ + c] = static_cast<T>(sum) + (add ? gradient[channels_ + c] : 0);
  }

 private:
  static DUNLIN_ANY_DEVICE T follow(T old, double now) {
    constexpr double momentum = 0.1;
    return old + static_cast<T>(momentum * (now - old));
  }

  DUNLIN_ANY_DEVICE void normalize(std::size_t c, double mean, double variance) const {
    constexpr double epsilon = 1e-5;
    const double inverse = 1 / std::sqrt(variance + epsilon);
    const T gamma = gamma_[c];
    const T beta = gamma_[channels_ + c];
    row(nn::Norm::mean)[c] = static_cast<T>(mean);
    row(nn::Norm::inverse_deviation)[c] = static_cast<T>(inverse);
    row(nn::Norm::scale)[c] = static_cast<T>(gamma * inverse);
    row(nn::Norm::shift)[c] = static_cast<T>(beta - mean * gamma * inverse);
  }

  T* coefficients_;
  const T* gamma_;
  std::size_t channels_;
  double count_;
};

}  // namespace dunlin
