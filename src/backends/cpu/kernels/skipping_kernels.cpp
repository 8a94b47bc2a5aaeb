#include "backends/cpu/kernels/skipping_kernels.hpp"

#include "backends/cpu/kernels/image_kernels.hpp"
#include "backends/cpu/kernels/targets.hpp"
#include "backends/cpu/memory.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "backends/cpu/kernels/skipping_kernels.cpp"
#include <hwy/foreach_target.h>

#include "backends/cpu/kernels/lanes.hpp"

HWY_BEFORE_NAMESPACE();
namespace dunlin::cpu::HWY_NAMESPACE {
namespace {

constexpr hn::CappedTag<float, 8> d;
constexpr std::size_t lanes = hn::MaxLanes(d);
using Vec = hn::Vec<decltype(d)>;

constexpr std::size_t strip_width = 8;  ///< in vectors
constexpr std::size_t strip_columns = strip_width * lanes;

/// A panel of b, of one strip and one layer of the depth, stays in the first-level cache.
constexpr std::size_t layer_depth = 64;
constexpr std::size_t most_layers = 6;
constexpr std::size_t most_rows = 384;

/// For each mask of eight lanes, the places of its bits, a byte each.
constexpr auto places_of = [] {
  std::array<std::uint64_t, 256> all{};
  for (unsigned mask = 1; mask < all.size(); ++mask) {
    all[mask] = all[mask & (mask - 1)] << 8 | std::countr_zero(mask);
  }
  return all;
}();

/// One row of a in one layer, and where its entries are not zero.
struct alignas(cache_line) Line {
  std::array<float, layer_depth> values;
  std::array<std::uint8_t, layer_depth + 8> places;
  std::size_t count;
};

struct Workspace {
  std::array<float, layer_depth * strip_columns> panel;
  std::array<float, most_rows * strip_columns> sums;
  std::array<Line, most_layers * most_rows> lines;
};
static_assert(sizeof(Workspace) <= SkippingKernels::workspace_size * sizeof(float));

HWY_NOINLINE void fill(Matrix<const float> a, Line* lines) {
  const bool by_rows = a.column_step == 1;
  if (!by_rows) {
    image_kernels<float>().transpose(
        a.transposed(), {lines->values.data(), a.rows, a.columns, sizeof(Line) / sizeof(float)});
  }
  for (std::size_t i = 0; i < a.rows; ++i) {
    Line& line = lines[i];
    float* values = line.values.data();
    if (by_rows) {
      for_lanes<float>(0, a.columns, [&](auto tag, std::size_t k) DUNLIN_INLINE {
        hn::StoreU(hn::LoadU(tag, a.data + i * a.row_step + k), tag, values + k);
      });
    }
    for (std::size_t k = a.columns; k % lanes != 0; ++k) values[k] = 0;
    std::size_t count = 0;
    for (std::size_t k = 0; k < a.columns; k += lanes) {
      std::array<std::uint8_t, 8> zeros{};
      hn::StoreMaskBits(d, hn::Load(d, values + k) == hn::Zero(d), zeros.data());
      const unsigned mask = ~zeros[0] & ((1U << lanes) - 1);
      const std::uint64_t places = places_of[mask] + k * 0x0101010101010101;
      std::memcpy(&line.places[count], &places, sizeof places);
      count += std::popcount(mask);
    }
    line.count = count;
  }
}

/// to = from + lines × panel, where `from` may be absent.
HWY_NOINLINE void strip(const Line* lines, const float* panel, Matrix<const float> from,
                        Matrix<float> to, Lookahead& lookahead) {
  constexpr std::size_t pace = 8 * cache_line;
  for (std::size_t i = 0; i < to.rows; ++i) {
    float* out = to.data + i * to.row_step;
    const std::byte* wanted = lookahead.take(pace);
    for (std::size_t j = 0; wanted != nullptr && j < pace; j += cache_line) {
      __builtin_prefetch(wanted + j, 0, 2);
    }
    for (std::size_t j = 0; j < strip_columns; j += cache_line / sizeof(float)) {
      __builtin_prefetch(out + 2 * to.row_step + j);
    }
    const Line& line = lines[i];
    for (std::size_t j = 0; j < sizeof(Line); j += cache_line) {
      __builtin_prefetch(reinterpret_cast<const std::byte*>(&line + 2) + j);
    }
    std::array<Vec, strip_width> sum;
    unrolled<strip_width>([&](std::size_t v) DUNLIN_INLINE { sum[v] = hn::Zero(d); });
#pragma GCC unroll 2
    for (const std::size_t k : std::span(line.places.data(), line.count)) {
      const Vec left = hn::Set(d, line.values[k]);
      const float* right = panel + k * strip_columns;
      unrolled<strip_width>([&](std::size_t v) DUNLIN_INLINE {
        sum[v] = hn::MulAdd(left, hn::Load(d, right + v * lanes), sum[v]);
      });
    }
    unrolled<strip_width>([&](std::size_t v) DUNLIN_INLINE {
      if (from.data != nullptr) sum[v] += hn::LoadU(d, from.data + i * from.row_step + v * lanes);
      hn::StoreU(sum[v], d, out + v * lanes);
    });
  }
}

/// In any layout. Zeros fill up a narrow one.
HWY_NOINLINE void pack(Matrix<const float> b, float* HWY_RESTRICT panel) {
  if (b.columns < strip_columns) std::fill_n(panel, b.rows * strip_columns, 0);
  if (b.column_step != 1) {
    return image_kernels<float>().transpose(b.transposed(),
                                            {panel, b.rows, b.columns, strip_columns});
  }
  for (std::size_t k = 0; k < b.rows; ++k) {
    const float* row = b.data + k * b.row_step;
    for_lanes<float>(0, b.columns, [&](auto tag, std::size_t j) DUNLIN_INLINE {
      __builtin_prefetch(row + strip_columns + j, 0, 2);
      hn::StoreU(hn::LoadU(tag, row + j), tag, panel + k * strip_columns + j);
    });
  }
}

/// A product of at most `most_rows` and `most_layers`. A strip's sums gather in the workspace, and
/// those of a narrow one end there too.
void block(const Product<float>& p, Workspace& space, Lookahead& lookahead) {
  const std::size_t rows = p.c.rows;
  const std::size_t layers = ceil_div(p.a.columns, layer_depth);
  const auto terms = [&](std::size_t layer) { return Range{0, p.a.columns}.part(layer, layers); };
  for (std::size_t layer = 0; layer < layers; ++layer) {
    fill(p.a.some_columns(terms(layer)), &space.lines[layer * rows]);
  }
  const Matrix<float> sums{space.sums.data(), rows, strip_columns};
  for (std::size_t j = 0; j < p.c.columns; j += strip_columns) {
    const Range columns = Range{0, p.c.columns}.piece(j, strip_columns);
    const bool whole = columns.size == strip_columns;
    const Matrix<float> c = p.c.some_columns(columns);
    Matrix<const float> from{p.add && whole ? c.data : nullptr, rows, strip_columns, c.row_step};
    for (std::size_t layer = 0; layer < layers; ++layer) {
      pack(p.b.some_rows(terms(layer)).some_columns(columns), space.panel.data());
      strip(&space.lines[layer * rows], space.panel.data(), from,
            whole && layer + 1 == layers ? c : sums, lookahead);
      from = operand(sums.data, rows, strip_columns);
    }
    for (std::size_t i = 0; !whole && i < rows; ++i) {
      float* row = c.data + i * c.row_step;
      for (std::size_t k = 0; k < c.columns; ++k)
        row[k] = sums.data[i * strip_columns + k] + (p.add ? row[k] : 0);
    }
  }
}

class Kernels final : public SkippingKernels {
 public:
  // It breaks even where about a quarter are zero. On AVX-512 it has not been measured.
  bool pays(const Product<float>& p) const override {
    if (HWY_TARGET != HWY_AVX2 || std::min({p.c.rows, p.c.columns, p.a.columns}) < 32) return false;
    constexpr std::size_t samples = 256;
    std::size_t kept = 0;
    for (std::size_t i = 0; i < samples; ++i) {
      const std::size_t row = i * 99 % samples * p.a.rows / samples;
      const std::size_t column = i * 181 % samples * p.a.columns / samples;
      kept += p.a.data[row * p.a.row_step + column * p.a.column_step] != 0 ? 1 : 0;
      if (kept == 16 && i == 15) return false;
    }
    const std::size_t padded = ceil_div(p.c.columns, strip_columns) * strip_columns;
    return 10 * kept * padded < 7 * samples * p.c.columns;
  }

  void multiply(const Product<float>& p, float* workspace, Lookahead& lookahead) const override {
    Workspace& space = *new (workspace) Workspace;
    for_each_block(p, most_rows, most_layers * layer_depth,
                   [&](const Product<float>& part) { block(part, space, lookahead); });
  }
};

const SkippingKernels& instance() {
  static const Kernels kernels;
  return kernels;
}

}  // namespace
}  // namespace dunlin::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
DUNLIN_DISPATCH(SkippingKernels, skipping_kernels)
#endif
