#pragma once

#include "backends/cuda/kernels/elements.hpp"

// Passes that move pixels. Each thread computes one element of the result.

namespace dunlin::cuda {

/// Where an element lies in images of some shape.
struct Position {
  std::size_t image;
  std::size_t y;
  std::size_t x;
  std::size_t c;

  DUNLIN_ANY_DEVICE static Position of(std::size_t i, Shape shape) {
    const std::size_t pixel = i / shape.channels;
    const std::size_t row = pixel / shape.width;
    return {row / shape.height, row % shape.height, pixel % shape.width, i % shape.channels};
  }

  DUNLIN_ANY_DEVICE bool inside(Shape shape) const { return y < shape.height && x < shape.width; }

  DUNLIN_ANY_DEVICE std::size_t in(Shape shape) const {
    return ((image * shape.height + y) * shape.width + x) * shape.channels + c;
  }
};

/// 2×2 maxima. A choice is 0 to 3, the first of equals.
template <class A>
struct Pool {
  Shape whole;
  Shape pooled;
  const A* images;
  A* maxima;
  A* choices;

  DUNLIN_ANY_DEVICE void operator()(std::size_t i) const {
    const auto [image, y, x, c] = Position::of(i, pooled);
    Real<A> best = 0;
    std::size_t choice = 0;
    for (std::size_t corner = 0; corner < 4; ++corner) {
      const Position from{image, 2 * y + corner / 2, 2 * x + corner % 2, c};
      const auto value = static_cast<Real<A>>(images[from.in(whole)]);
      if (corner > 0 && value <= best) continue;
      best = value;
      choice = corner;
    }
    maxima[i] = static_cast<A>(best);
    choices[i] = static_cast<A>(static_cast<Real<A>>(choice));
  }
};

/// Writes each value at its choice, and zeros elsewhere.
template <class A>
struct Unpool {
  Shape whole;
  Shape pooled;
  const A* values;
  const A* choices;
  A* images;

  DUNLIN_ANY_DEVICE void operator()(std::size_t i) const {
    const auto [image, y, x, c] = Position::of(i, whole);
    const Position block{image, y / 2, x / 2, c};
    const auto corner = static_cast<Real<A>>(y % 2 * 2 + x % 2);
    const std::size_t j = block.in(pooled);
    const bool chosen = block.inside(pooled) && static_cast<Real<A>>(choices[j]) == corner;
    images[i] = chosen ? values[j] : A{};
  }
};

/// Each channel's mean over the image.
template <class A>
struct Average {
  Shape shape;
  const A* images;
  A* means;

  DUNLIN_ANY_DEVICE void operator()(std::size_t i) const {
    const A* first = images + i / shape.channels * shape.size() + i % shape.channels;
    Real<A> sum = 0;
    for (std::size_t pixel = 0; pixel < shape.pixels(); ++pixel) {
      sum += static_cast<Real<A>>(first[pixel * shape.channels]);
    }
    means[i] = static_cast<A>(sum / static_cast<Real<A>>(shape.pixels()));
  }
};

/// The transpose of Average.
template <class A>
struct Spread {
  Shape shape;
  const A* means;
  A* images;

  DUNLIN_ANY_DEVICE void operator()(std::size_t i) const {
    const A mean = means[i / shape.size() * shape.channels + i % shape.channels];
    images[i] = static_cast<A>(static_cast<Real<A>>(mean) / static_cast<Real<A>>(shape.pixels()));
  }
};

/// The windows of a convolution. A position before the first wraps around, and so is outside too.
struct Windows {
  Shape in;
  Shape out;
  std::size_t side = 1;
  std::size_t stride = 1;

  /// An image with a channel for each element of a window.
  DUNLIN_ANY_DEVICE Shape patches() const {
    return {out.height, out.width, side * side * in.channels};
  }

  bool operator==(const Windows&) const = default;
};

template <class A>
struct Unfold {
  Windows windows;
  const A* images;
  A* patches;

  DUNLIN_ANY_DEVICE void operator()(std::size_t i) const {
    const auto& [in, out, side, stride] = windows;
    const auto [image, y, x, element] = Position::of(i, windows.patches());
    const Position tap = Position::of(element, {side, side, in.channels});
    const Position from{image, y * stride + tap.y - side / 2, x * stride + tap.x - side / 2, tap.c};
    patches[i] = from.inside(in) ? images[from.in(in)] : A{};
  }
};

/// The transpose of Unfold.
template <class A>
struct Fold {
  Windows windows;
  const A* patches;
  A* images;

  DUNLIN_ANY_DEVICE void operator()(std::size_t i) const {
    const auto& [in, out, side, stride] = windows;
    const auto [image, y, x, c] = Position::of(i, in);
    Real<A> sum = 0;
    for (std::size_t row = (y + side / 2) % stride; row < side; row += stride) {
      for (std::size_t column = (x + side / 2) % stride; column < side; column += stride) {
        const Position from{image, (y + side / 2 - row) / stride, (x + side / 2 - column) / stride,
                            (row * side + column) * in.channels + c};
        if (from.inside(out)) sum += static_cast<Real<A>>(patches[from.in(windows.patches())]);
      }
    }
    images[i] = static_cast<A>(sum);
  }
};

}  // namespace dunlin::cuda
