#pragma once

#include "backends/cuda/kernels/sums.hpp"

#include <optional>

// Passes over activations with coefficients or sums for each channel. Outputs may be inputs.

namespace dunlin::cuda {

/// scale × values + shift, with a scale and a shift for each channel. Any pointer may be null.
template <class A>
struct Affine {
  const A* values = nullptr;
  const Real<A>* scale = nullptr;
  const Real<A>* shift = nullptr;
};

/// out = main + skip + biases, through a ReLU if asked.
template <class A>
struct Join {
  A* out;
  Affine<A> main;
  Affine<A> skip = {};
  bool relu = false;
  const Real<A>* biases = nullptr;  ///< they lie in x, and so are not aligned
};

/// A thread stays in its pack of columns, whose coefficients it reads once.
template <class A, std::size_t Width>
struct JoinColumns {
  Join<A> job;
  Extent extent;
  std::size_t rows_at_once = 0;

  DUNLIN_ANY_DEVICE void operator()(std::size_t thread) const {
    const std::size_t c = thread * Width % extent.channels;
    const auto main_scale = load<Width>(job.main.scale, c, 1);
    const auto skip_scale = load<Width>(job.skip.scale, c, 1);
    const auto skip_shift = load<Width>(job.skip.shift, c);
    auto shift = load<Width>(job.main.shift, c);
    for (std::size_t k = 0; k < Width; ++k) {
      shift.set(k, shift[k] + skip_shift[k] + (job.biases != nullptr ? job.biases[c + k] : 0));
    }
    const std::size_t size = extent.rows * extent.channels;
    for (std::size_t i = thread * Width; i < size; i += rows_at_once * extent.channels) {
      auto pack = load<Width>(job.main.values, i);
      const auto skip = load<Width>(job.skip.values, i);
      for (std::size_t k = 0; k < Width; ++k) {
        const auto y = std::fma(skip_scale[k], skip[k], std::fma(main_scale[k], pack[k], shift[k]));
        pack.set(k, job.relu && y < 0 ? 0 : y);
      }
      store(pack, job.out, i);
    }
  }
};

/// The way back through a Join. Any pointer but the first two may be null.
template <class A>
struct JoinGradient {
  const A* gradient;
  A* result;
  const A* addend = nullptr;     ///< a second gradient
  const A* activated = nullptr;  ///< what the ReLU gave
  const A* main = nullptr;
  const A* skip = nullptr;
};

/// Its sums are Σ result, Σ result × main and Σ result × skip.
template <class A, std::size_t Width>
struct JoinGradientColumns : Summing<Real<A>, 3, Width> {
  JoinGradient<A> job;

  DUNLIN_ANY_DEVICE void operator()(std::size_t i, std::size_t /*c*/, auto& sums) const {
    auto pack = load<Width>(job.gradient, i);
    const auto addend = load<Width>(job.addend, i);
    const auto activated = load<Width>(job.activated, i, 1);
    const auto main = load<Width>(job.main, i);
    const auto skip = load<Width>(job.skip, i);
    for (std::size_t k = 0; k < Width; ++k) {
      pack.set(k, activated[k] > 0 ? pack[k] + addend[k] : 0);
      sums[0][k] += pack[k];
      sums[1][k] += pack[k] * main[k];
      sums[2][k] += pack[k] * skip[k];
    }
    store(pack, job.result, i);
  }
};

/// Σz and Σz².
template <class A, std::size_t Width>
struct Moments : Summing<Real<A>, 2, Width> {
  const A* z;

  DUNLIN_ANY_DEVICE void operator()(std::size_t i, std::size_t /*c*/, auto& sums) const {
    const auto pack = load<Width>(z, i);
    for (std::size_t k = 0; k < Width; ++k) {
      sums[0][k] += pack[k];
      sums[1][k] += pack[k] * pack[k];
    }
  }
};

/// Batch norm in training, from the Moments.
template <class T>
struct Measure : Summing<T, 2> {
  ChannelNorm<T> norm;
  T* running;

  DUNLIN_ANY_DEVICE void operator()(std::size_t c, const std::array<double, 2>& totals) const {
    norm.measure(c, totals[0], totals[1], running);
  }
};

/// Batch norm in prediction.
template <class T>
struct Recall {
  ChannelNorm<T> norm;
  const T* known;

  DUNLIN_ANY_DEVICE void operator()(std::size_t c) const { norm.recall(c, known); }
};

/// The way back through an inlet's batch norms, from the sums of a JoinGradient.
template <class T>
struct Differentiate : Summing<T, 3> {
  struct Source {
    ChannelNorm<T> norm;
    T* gradient;
  };

  std::optional<Source> main;
  std::optional<Source> skip;
  bool add;

  DUNLIN_ANY_DEVICE void operator()(std::size_t c, const std::array<double, 3>& totals) const {
    if (main) main->norm.differentiate(c, totals[0], totals[1], main->gradient, add);
    if (skip) skip->norm.differentiate(c, totals[0], totals[2], skip->gradient, add);
  }
};

}  // namespace dunlin::cuda
