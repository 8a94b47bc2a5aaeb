#pragma once

#include "backends/cuda/kernels/elements.hpp"
#include "backends/cuda/kernels/launch.hpp"

#include <algorithm>

// Sums down the columns of a matrix, in two launches. The order of the additions depends on the
// shape alone and nothing is atomic, so results repeat to the bit.

namespace dunlin::cuda {

/// Rows of `channels` numbers, end to end.
struct Extent {
  std::size_t rows = 0;
  std::size_t channels = 1;
};

/// What a thread adds up: `Count` sums for each of `Width` neighbouring columns.
template <class T, std::size_t Count, std::size_t Width = 1>
struct Summing {
  using Sum = T;
  using Sums = std::array<std::array<T, Width>, Count>;
  static constexpr std::size_t count = Count;
  static constexpr std::size_t width = Width;
};

/// Calls body(element, channel, sums) for each pack of columns in each row. A block takes one tile
/// of the columns and one slice of the rows, and leaves its totals in
/// partials[slice][sum][channel].
template <class Body>
struct PartialSums {
  using Sum = typename Body::Sum;
  using Shared = std::array<Sum, Body::count * Body::width * block_threads>;

  PartialSums(Extent shape, const Body& each)
      : body(each),
        extent(shape),
        lanes(std::bit_ceil(std::min<std::size_t>(shape.channels / Body::width, 32))),
        depth(block_threads / lanes),
        tiles(ceil_div(shape.channels / Body::width, lanes)),
        slices(std::clamp<std::size_t>(shape.rows / (4 * depth), 1,
                                       ceil_div<std::size_t>(1024, tiles))) {}

  DUNLIN_ANY_DEVICE void work(Thread thread, Shared& shared) const {
    const std::size_t c = channel(thread, thread.index % lanes);
    typename Body::Sums sums{};
    if (c < extent.channels) {
      const std::size_t first = thread.block / tiles * depth + thread.index / lanes;
      for (std::size_t row = first; row < extent.rows; row += slices * depth) {
        body(row * extent.channels + c, c, sums);
      }
    }
    for (std::size_t entry = 0; entry < Body::count * Body::width; ++entry) {
      shared[entry * block_threads + thread.index] = sums[entry / Body::width][entry % Body::width];
    }
  }

  DUNLIN_ANY_DEVICE void gather(Thread thread, const Shared& shared) const {
    const std::size_t lane = thread.index % lanes;
    const std::size_t c = channel(thread, lane);
    if (c >= extent.channels) return;
    Sum* own = partials + thread.block / tiles * Body::count * extent.channels + c;
    for (std::size_t entry = thread.index / lanes; entry < Body::count * Body::width;
         entry += depth) {
      Sum total = 0;
      for (std::size_t i = lane; i < block_threads; i += lanes) {
        total += shared[entry * block_threads + i];
      }
      own[entry / Body::width * extent.channels + entry % Body::width] = total;
    }
  }

  DUNLIN_ANY_DEVICE std::size_t channel(Thread thread, std::size_t lane) const {
    return (thread.block % tiles * lanes + lane) * Body::width;
  }

  Body body;
  Extent extent;
  std::size_t lanes;  ///< a block's threads along a row...
  std::size_t depth;  ///< ...and down the columns
  std::size_t tiles;
  std::size_t slices;
  Sum* partials = nullptr;
};

/// Adds the slices in double, and calls finish(channel, totals).
template <class Finish>
struct TotalSums {
  static constexpr std::size_t lanes = 8;  ///< the channels of a block
  using Totals = std::array<double, Finish::count>;
  using Shared = std::array<Totals, block_threads>;

  Finish finish;
  const typename Finish::Sum* partials;
  std::size_t slices;
  std::size_t channels;

  DUNLIN_ANY_DEVICE void work(Thread thread, Shared& shared) const {
    const std::size_t c = thread.block * lanes + thread.index % lanes;
    if (c >= channels) return;
    Totals totals{};
    for (std::size_t slice = thread.index / lanes; slice < slices; slice += block_threads / lanes) {
      for (std::size_t s = 0; s < Finish::count; ++s) {
        totals[s] += partials[(slice * Finish::count + s) * channels + c];
      }
    }
    shared[thread.index] = totals;
  }

  DUNLIN_ANY_DEVICE void gather(Thread thread, const Shared& shared) const {
    const std::size_t c = thread.block * lanes + thread.index;
    if (thread.index >= lanes || c >= channels) return;
    Totals totals{};
    for (std::size_t i = thread.index; i < block_threads; i += lanes) {
      for (std::size_t s = 0; s < Finish::count; ++s) totals[s] += shared[i][s];
    }
    finish(c, totals);
  }
};

/// Sets the first `extent.rows` totals as rows of `out`, or adds them.
template <class T, std::size_t Count>
struct Store : Summing<T, Count> {
  T* out;
  Extent extent;
  bool add = false;

  DUNLIN_ANY_DEVICE void operator()(std::size_t c, const std::array<double, Count>& totals) const {
    for (std::size_t s = 0; s < Count; ++s) {
      if (s >= extent.rows) break;
      T& place = out[s * extent.channels + c];
      place = static_cast<T>(totals[s]) + (add ? place : 0);
    }
  }
};

}  // namespace dunlin::cuda
