#pragma once

#include "backends/cuda/kernels/sums.hpp"

// Passes over flat arrays, which need not be aligned.

namespace dunlin::cuda {

/// A zero stays zero, and a NaN stays NaN, so that DSignSGD cannot hide a divergence.
template <class T>
DUNLIN_ANY_DEVICE T sign_of(T z) {
  return std::abs(z) > 0 ? std::copysign(T{1}, z) : z;
}

/// A Term that is not mapped. A mixed one stands for a single neighbour: scale × (other − z).
template <class T>
struct Summand {
  Term::Kind kind = Term::Kind::plain;
  T scale = 1;
  const T* z = nullptr;
  const T* other = nullptr;
  T offset = 0;

  DUNLIN_ANY_DEVICE T of(T own, T second) const {
    if (kind == Term::Kind::mixed) return second - own;
    if (kind == Term::Kind::sign) return sign_of(own);
    if (kind == Term::Kind::square) return own * own;
    if (kind == Term::Kind::over_root) return own / (std::sqrt(second) + offset);
    return own;
  }
};

/// result = Σ summands, in one pass. A thread takes a few elements, to keep more loads in flight.
template <class T>
struct Combine {
  static constexpr std::size_t per_thread = 4;

  T* result = nullptr;
  std::size_t size = 0;
  std::size_t count = 0;
  std::array<Summand<T>, 32> summands = {};

  DUNLIN_ANY_DEVICE std::size_t threads() const { return ceil_div(size, per_thread); }

  DUNLIN_ANY_DEVICE void operator()(std::size_t thread) const {
    std::array<T, per_thread> sums{};
    for (std::size_t s = 0; s < count; ++s) {
      const Summand<T>& summand = summands[s];
      std::array<T, per_thread> own{};
      std::array<T, per_thread> second{};
      for (std::size_t k = 0, i = thread; k < per_thread; ++k, i += threads()) {
        if (i < size) own[k] = summand.z[i];
        if (i < size && summand.other != nullptr) second[k] = summand.other[i];
      }
      for (std::size_t k = 0; k < per_thread; ++k) {
        sums[k] = std::fma(summand.scale, summand.of(own[k], second[k]), sums[k]);
      }
    }
    for (std::size_t k = 0, i = thread; k < per_thread; ++k, i += threads()) {
      if (i < size) result[i] = sums[k];
    }
  }
};

template <class T>
struct Squares : Summing<double, 1> {
  const T* z;

  DUNLIN_ANY_DEVICE void operator()(std::size_t i, std::size_t /*c*/, Sums& sums) const {
    sums[0][0] += static_cast<double>(z[i]) * z[i];
  }
};

/// Adds the penalty's subgradient to g, and sums its value.
template <class T>
struct Penalize : Summing<double, 1> {
  const T* x;
  Penalty penalty;
  T* g;

  DUNLIN_ANY_DEVICE void operator()(std::size_t i, std::size_t /*c*/, Sums& sums) const {
    const T w = x[i];
    const T decayed = std::fma(static_cast<T>(penalty.l2), w, g[i]);
    g[i] = std::fma(static_cast<T>(penalty.l1), sign_of(w), decayed);
    sums[0][0] += std::abs(w) * (penalty.l1 + penalty.l2 / 2 * std::abs(w));
  }
};

template <class T>
struct Cube {
  T* z;

  DUNLIN_ANY_DEVICE void operator()(std::size_t i) const { z[i] *= z[i] * z[i]; }
};

/// Adds each column's offset, and zeroes what is then under its threshold. It sums what was kept,
/// what was dropped, its magnitude, and its count.
template <class T>
struct Threshold : Summing<T, 4> {
  T* codes;
  const T* offsets;
  const T* thresholds;

  DUNLIN_ANY_DEVICE void operator()(std::size_t i, std::size_t c, auto& sums) const {
    const T code = codes[i] + offsets[c];
    const bool small = std::abs(code) < thresholds[c];
    const T dropped = small ? code : 0;
    codes[i] = code - dropped;
    sums[0][0] += code - dropped;
    sums[1][0] += dropped;
    sums[2][0] += std::abs(dropped);
    sums[3][0] += small ? 1 : 0;
  }
};

}  // namespace dunlin::cuda
