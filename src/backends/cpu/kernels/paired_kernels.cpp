#include "backends/cpu/kernels/paired_kernels.hpp"

#include "backends/cpu/kernels/targets.hpp"
#include "backends/cpu/memory.hpp"

#include <algorithm>
#include <array>
#include <limits>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "backends/cpu/kernels/paired_kernels.cpp"
#include <hwy/foreach_target.h>

#include "backends/cpu/kernels/lanes.hpp"

HWY_BEFORE_NAMESPACE();
namespace dunlin::cpu::HWY_NAMESPACE {
namespace {

constexpr hn::ScalableTag<float> d;
constexpr std::size_t lanes = hn::MaxLanes(d);
using Vec = hn::Vec<decltype(d)>;

constexpr std::size_t tile_rows = 8;
constexpr std::size_t tile_width = 2;  ///< in vectors
constexpr std::size_t tile_columns = tile_width * lanes;

/// A band of a stays in the first-level cache, and a block of b in the second.
constexpr std::size_t band_rows = 16;
constexpr std::size_t most_depth = 384;
constexpr std::size_t block_size = 1 << 17;

// A panel holds scaled rows of a or columns of b. Of the terms along its depth, the first third
// pairs with the second, and the rest stay single. Two more places follow them.
constexpr std::size_t scale_place = 0;
constexpr std::size_t correction_place = 1;  ///< −Σ a₁a₂
constexpr std::size_t more_places = 2;
constexpr std::size_t row_pitch = odd_lines<float>(most_depth + more_places);
static_assert(band_rows * row_pitch + block_size * 3 / 2 <= PairedKernels::workspace_size);

HWY_INLINE Vec inverse_of(Vec largest) {
  return hn::Set(d, 1) / (largest + hn::Set(d, std::numeric_limits<float>::min()));
}

/// Element (k, j) of m goes to panel[k × Columns + j].
template <std::size_t Columns>
HWY_NOINLINE void pack_columns(Matrix<const float> m, float* HWY_RESTRICT panel) {
  constexpr std::size_t width = Columns / lanes;
  const auto at = [&](std::size_t k, std::size_t v) { return panel + k * Columns + v * lanes; };
  std::array<Vec, width> largest;
  unrolled<width>([&](std::size_t v) DUNLIN_INLINE { largest[v] = hn::Zero(d); });
  for (std::size_t k = 0; k < m.rows; ++k) {
    const float* row = m.data + k * m.row_step;
    unrolled<width>([&](std::size_t v) DUNLIN_INLINE {
      __builtin_prefetch(row + Columns + v * lanes, 0, 2);
      const Vec value = hn::LoadU(d, row + v * lanes);
      largest[v] = hn::Max(largest[v], hn::Abs(value));
      hn::Store(value, d, at(k, v));
    });
  }
  const std::size_t third = m.rows / 3;
  unrolled<width>([&](std::size_t v) DUNLIN_INLINE {
    const Vec inverse = inverse_of(largest[v]);
    const auto scale = [&](std::size_t k) DUNLIN_INLINE {
      const Vec value = hn::Load(d, at(k, v)) * inverse;
      hn::Store(value, d, at(k, v));
      return value;
    };
    Vec correction = hn::Zero(d);
    for (std::size_t k = 0; k < third; ++k) {
      correction = hn::NegMulAdd(scale(k), scale(third + k), correction);
      scale(2 * third + k);
    }
    for (std::size_t k = 3 * third; k < m.rows; ++k) scale(k);
    hn::Store(largest[v], d, at(m.rows + scale_place, v));
    hn::Store(correction, d, at(m.rows + correction_place, v));
  });
}

/// Element (i, k) of m goes to panel[i × row_pitch + k].
HWY_NOINLINE void pack_rows(Matrix<const float> m, float* HWY_RESTRICT panel) {
  const auto at = [&](std::size_t i, std::size_t k) { return panel + i * row_pitch + k; };
  // Each loop takes all the rows, so that none waits for the one before.
  for (std::size_t i = 0; i < m.rows; ++i) {
    const float* row = m.data + i * m.row_step;
    Vec largest = hn::Zero(d);
    for (std::size_t k = 0; k < m.columns; k += lanes) {
      __builtin_prefetch(row + band_rows * m.row_step + k, 0, 2);
      const Vec value = hn::LoadU(d, row + k);
      largest = hn::Max(largest, hn::Abs(value));
      hn::Store(value, d, at(i, k));
    }
    *at(i, m.columns + scale_place) = hn::GetLane(hn::MaxOfLanes(d, largest));
  }
  for (std::size_t i = 0; i < m.rows; ++i) {
    const Vec inverse = inverse_of(hn::Set(d, *at(i, m.columns + scale_place)));
    for (std::size_t k = 0; k < m.columns; k += lanes) {
      hn::Store(hn::Load(d, at(i, k)) * inverse, d, at(i, k));
    }
  }
  const std::size_t third = m.columns / 3;
  for (std::size_t i = 0; i < m.rows; ++i) {
    Vec sum = hn::Zero(d);
    for (std::size_t k = 0; k < third; k += lanes) {
      const Vec products = hn::Load(d, at(i, k)) * hn::LoadU(d, at(i, third + k));
      sum += hn::IfThenElseZero(hn::FirstN(d, third - k), products);
    }
    *at(i, m.columns + correction_place) = -hn::GetLane(hn::SumOfLanes(d, sum));
  }
}

/// A tile of c, held in registers. Meanwhile it fetches a little of the lookahead.
template <std::size_t RowStep, std::size_t DepthStep>
HWY_NOINLINE void tile(const float* a, const float* b, std::size_t depth, const Matrix<float>& c,
                       bool add, Lookahead& lookahead) {
  using Row = std::array<Vec, tile_width>;
  const auto left = [&](std::size_t r, std::size_t k)
                        DUNLIN_INLINE { return hn::Set(d, a[r * RowStep + k * DepthStep]); };
  const auto right = [&](std::size_t k) DUNLIN_INLINE {
    return Row{hn::Load(d, b + k * tile_columns), hn::Load(d, b + k * tile_columns + lanes)};
  };
  const auto for_each = [](const auto& body) DUNLIN_INLINE {
    unrolled<tile_rows * tile_width>([&](std::size_t i)
                                         DUNLIN_INLINE { body(i / tile_width, i % tile_width); });
  };
  const auto place = [data = c.data, step = c.row_step](std::size_t r, std::size_t v) {
    return data + r * step + v * lanes;
  };

  std::array<Row, tile_rows> sum;
  for_each([&](std::size_t r, std::size_t v) DUNLIN_INLINE {
    __builtin_prefetch(place(r, v));
    sum[r][v] = left(r, depth + correction_place) + right(depth + correction_place)[v];
  });
  const std::size_t third = depth / 3;
  constexpr std::size_t pace = 96;
  const std::byte* wanted = lookahead.take(pace * third);
  const std::size_t advance = wanted != nullptr ? pace : 0;
  if (wanted == nullptr) wanted = reinterpret_cast<const std::byte*>(b);
  for (std::size_t k = 0; k < third; ++k, wanted += advance) {
    __builtin_prefetch(wanted, 0, 2);
    __builtin_prefetch(wanted + cache_line, 0, 2);
    const Row first = right(k);
    const Row second = right(third + k);
    const Row single = right(2 * third + k);
    for_each([&](std::size_t r, std::size_t v) DUNLIN_INLINE {
      sum[r][v] = hn::MulAdd(left(r, k) + second[v], left(r, third + k) + first[v], sum[r][v]);
      sum[r][v] = hn::MulAdd(left(r, 2 * third + k), single[v], sum[r][v]);
    });
  }
  for (std::size_t k = 3 * third; k < depth; ++k) {
    for_each([&](std::size_t r, std::size_t v)
                 DUNLIN_INLINE { sum[r][v] = hn::MulAdd(left(r, k), right(k)[v], sum[r][v]); });
  }
  const Row scale = right(depth + scale_place);
  for_each([&](std::size_t r, std::size_t v) DUNLIN_INLINE {
    if (r >= c.rows) return;
    const Vec old = add ? hn::LoadU(d, place(r, v)) : hn::Zero(d);
    hn::StoreU(hn::MulAdd(sum[r][v] * scale[v], left(r, depth + scale_place), old), d, place(r, v));
  });
}

/// A product of at most `most_depth`, whose b has at most `block_size` numbers.
void block(const Product<float>& p, float* workspace, Lookahead& lookahead) {
  const std::size_t depth = p.a.columns;
  float* band = workspace;
  const auto panel = [&](std::size_t column) {
    return workspace + band_rows * row_pitch + column * (depth + more_places);
  };
  for (std::size_t j = 0; j < p.c.columns; j += tile_columns) {
    pack_columns<tile_columns>(p.b.some_columns({j, tile_columns}), panel(j));
  }
  const bool by_rows = p.a.column_step == 1;
  for (std::size_t top = 0; top < p.c.rows; top += band_rows) {
    const Range rows = Range{0, p.c.rows}.piece(top, band_rows);
    if (by_rows) pack_rows(p.a.some_rows(rows), band);
    if (!by_rows) pack_columns<band_rows>(p.a.some_rows(rows).transposed(), band);
    for (std::size_t j = 0; j < p.c.columns; j += tile_columns) {
      for (std::size_t i = 0; i < rows.size; i += tile_rows) {
        const auto c =
            p.c.some_rows(rows.piece(top + i, tile_rows)).some_columns({j, tile_columns});
        if (by_rows) tile<row_pitch, 1>(band + i * row_pitch, panel(j), depth, c, p.add, lookahead);
        if (!by_rows) tile<1, band_rows>(band + i, panel(j), depth, c, p.add, lookahead);
      }
    }
  }
}

class Kernels final : public PairedKernels {
 public:
  // Zen's adders have pipes of their own, and Intel's share the multipliers'.
  bool pays(const Product<float>& p) const override {
    if (HWY_TARGET != HWY_AVX3 || !__builtin_cpu_is("amd")) return false;
    const std::size_t m = p.c.rows;
    const std::size_t n = p.c.columns;
    const std::size_t k = p.a.columns;
    const bool fits = p.b.column_step == 1 && n % column_grain == 0 &&
                      (p.a.column_step == 1 ? k : m) % band_rows == 0;
    // An element of a or b costs as much to prepare as 30 terms save, and one of c half of that.
    return fits && 30 * (m * k + k * n + m * n / 2) < m * n * k;
  }

  void multiply(const Product<float>& p, float* workspace, Lookahead& lookahead) const override {
    const auto even_share = [](std::size_t all, std::size_t most) {
      return ceil_div(all, ceil_div(all, most) * column_grain) * column_grain;
    };
    const std::size_t depth = even_share(p.a.columns, most_depth);
    const std::size_t width = even_share(p.c.columns, block_size / depth);
    for (std::size_t k = 0; k < p.a.columns; k += depth) {
      const Range terms = Range{0, p.a.columns}.piece(k, depth);
      for (std::size_t j = 0; j < p.c.columns; j += width) {
        const Range columns = Range{0, p.c.columns}.piece(j, width);
        block({p.a.some_columns(terms), p.b.some_rows(terms).some_columns(columns),
               p.c.some_columns(columns), p.add || k > 0},
              workspace, lookahead);
      }
    }
  }
};

const PairedKernels& instance() {
  static const Kernels kernels;
  return kernels;
}

}  // namespace
}  // namespace dunlin::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
DUNLIN_DISPATCH(PairedKernels, paired_kernels)
#endif
