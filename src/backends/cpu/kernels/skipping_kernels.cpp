#include "backends/cpu/kernels/skipping_kernels.hpp"

#include "backends/cpu/kernels/targets.hpp"
#include "backends/cpu/memory.hpp"

#include <algorithm>
#include <array>
#include <bit>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "backends/cpu/kernels/skipping_kernels.cpp"
#include <hwy/foreach_target.h>

#include "backends/cpu/kernels/transposition.hpp"

HWY_BEFORE_NAMESPACE();
namespace dunlin::cpu::HWY_NAMESPACE {
namespace {

constexpr hn::CappedTag<float, 8> d;
constexpr std::size_t lanes = hn::MaxLanes(d);
using Vec = hn::Vec<decltype(d)>;

/// In vectors. A strip of fewer than `busy_strip` is no faster: its sums wait for each other.
constexpr std::size_t widest_strip = 14;
constexpr std::size_t busy_strip = 8;
constexpr std::size_t most_columns = widest_strip * lanes;

/// A panel of b, of one strip and one layer of the depth, stays in the first-level cache.
constexpr std::size_t layer_depth = 64;
constexpr std::size_t most_layers = 4;
constexpr std::size_t most_rows = 384;

/// One row of a in one layer, less the background.
using Line = std::array<float, layer_depth>;

/// A bit for each entry of a line that is not zero.
using Mask = std::uint64_t;

struct alignas(cache_line) Workspace {
  std::array<float, layer_depth * most_columns> panel;
  std::array<float, most_columns> base;  ///< the background's product with the panel
  std::array<float, most_rows * most_columns> sums;
  std::array<Line, most_layers * most_rows> lines;
  std::array<Mask, most_layers * most_rows> masks;
};
static_assert(sizeof(Workspace) <= SkippingKernels::workspace_size * sizeof(float));

/// To the second-level cache, unless `Locality` is 3.
template <int Locality = 2>
HWY_INLINE void prefetch(const void* first, std::size_t bytes) {
  for (std::size_t j = 0; j < bytes; j += cache_line) {
    __builtin_prefetch(static_cast<const std::byte*>(first) + j, 0, Locality);
  }
}

/// From any layout, to rows that lie `pitch` apart.
HWY_NOINLINE void pack(Matrix<const float> m, float* HWY_RESTRICT to, std::size_t pitch) {
  if (m.column_step != 1) return transpose_block(m.transposed(), to, pitch);
  for (std::size_t i = 0; i < m.rows; ++i) {
    for_lanes<float>(0, m.columns, [&](auto tag, std::size_t j) DUNLIN_INLINE {
      hn::StoreU(hn::LoadU(tag, m.data + i * m.row_step + j), tag, to + i * pitch + j);
    });
  }
}

/// Takes few rows of a, so that their copy stays in the first-level cache.
HWY_NOINLINE void fill(Matrix<const float> a, float background, Line* lines, Mask* masks) {
  for (std::size_t k = 0; a.column_step != 1 && k < a.columns; ++k) {
    prefetch(a.data + k * a.column_step + 2 * a.rows, cache_line);
  }
  if (a.columns < layer_depth) std::fill_n(lines->data(), a.rows * layer_depth, background);
  if (a.columns < layer_depth || a.column_step != 1) {
    pack(a, lines->data(), layer_depth);
    a = operand(lines->data(), a.rows, layer_depth);
  }
  for (std::size_t i = 0; i < a.rows; ++i) {
    Mask zeros = 0;
    unrolled<layer_depth / lanes>([&](std::size_t v) DUNLIN_INLINE {
      const Vec values = hn::LoadU(d, a.data + i * a.row_step + v * lanes) - hn::Set(d, background);
      hn::Store(values, d, &lines[i][v * lanes]);
      std::array<std::uint8_t, 8> bits{};
      hn::StoreMaskBits(d, values == hn::Zero(d), bits.data());
      zeros |= Mask{bits[0]} << v * lanes;
    });
    masks[i] = ~zeros;
  }
}

/// One strip in one layer: to = from + background × panel + lines × panel.
struct Sweep {
  std::size_t first_line = 0;
  std::size_t depth = 0;
  float background = 0;
  Matrix<const float> from;  ///< may be absent
  Matrix<float> to;
  Matrix<float> c;           ///< to fetch a few rows ahead, if it is needed now
  Matrix<const float> next;  ///< the next panel's source, to fetch meanwhile
};

template <std::size_t Width = widest_strip>
HWY_NOINLINE void sweep(const Sweep& job, Workspace& space, Lookahead& lookahead) {
  constexpr std::size_t pitch = Width * lanes;
  if constexpr (Width > 1) {
    if (job.to.columns + lanes <= pitch) return sweep<Width - 1>(job, space, lookahead);
  }
  const auto [first_line, depth, background, from, to, c, next] = job;
  std::array<Vec, Width> sums;
  const auto add_scaled = [&](float scale, std::size_t k) DUNLIN_INLINE {
    const float* row = &space.panel[k * pitch];
    unrolled<Width>([&](std::size_t v) DUNLIN_INLINE {
      sums[v] = hn::MulAdd(hn::Set(d, scale), hn::Load(d, row + v * lanes), sums[v]);
    });
  };
  unrolled<Width>([&](std::size_t v) DUNLIN_INLINE { sums[v] = hn::Zero(d); });
  for (std::size_t k = 0; background != 0 && k < depth; ++k) add_scaled(background, k);
  unrolled<Width>([&](std::size_t v)
                      DUNLIN_INLINE { hn::Store(sums[v], d, &space.base[v * lanes]); });

  constexpr std::size_t pace = 8 * cache_line;
  for (std::size_t i = 0; i < to.rows; ++i) {
    float* out = to.data + i * to.row_step;
    const float* line = space.lines[first_line + i].data();
    if (const std::byte* wanted = lookahead.take(pace)) prefetch(wanted, pace);
    if (i < next.rows) {
      prefetch(next.data + i * next.row_step, (next.columns - 1) * sizeof(float) + cache_line);
    }
    if (c.data != nullptr) prefetch<3>(c.data + (i + 3) * c.row_step, pitch * sizeof(float));
    unrolled<Width>([&](std::size_t v)
                        DUNLIN_INLINE { sums[v] = hn::Load(d, &space.base[v * lanes]); });
    for (Mask rest = space.masks[first_line + i]; rest != 0; rest &= rest - 1) {
      const std::size_t k = hwy::Num0BitsBelowLS1Bit_Nonzero64(rest);
      add_scaled(line[k], k);
    }
    unrolled<Width>([&](std::size_t v) DUNLIN_INLINE {
      if (from.data != nullptr) sums[v] += hn::LoadU(d, from.data + i * from.row_step + v * lanes);
      hn::StoreU(sums[v], d, out + v * lanes);
    });
  }
}

/// A product of at most `most_rows` and `most_layers`. A strip's sums gather in the workspace, and
/// end there too if its last vector is not whole.
void block(const Product<float>& p, Workspace& space, Lookahead& lookahead) {
  const std::size_t rows = p.c.rows;
  const std::size_t layers = ceil_div(p.a.columns, layer_depth);
  const auto terms = [&](std::size_t layer) {
    return Range{0, p.a.columns}.piece(layer * layer_depth, layer_depth);
  };
  constexpr std::size_t band = 16;
  for (std::size_t layer = 0; layer < layers; ++layer) {
    for (std::size_t top = 0; top < rows; top += band) {
      fill(p.a.some_rows(Range{0, rows}.piece(top, band)).some_columns(terms(layer)), p.background,
           &space.lines[layer * rows + top], &space.masks[layer * rows + top]);
    }
  }
  const std::size_t strips = ceil_div(p.c.columns, most_columns);
  const auto columns = [&](std::size_t strip) {
    return even_part(p.c.columns, lanes, strip, strips);
  };
  const auto source = [&](std::size_t turn) {
    if (turn == strips * layers) return Matrix<const float>{};
    return p.b.some_rows(terms(turn % layers)).some_columns(columns(turn / layers));
  };
  for (std::size_t strip = 0; strip < strips; ++strip) {
    const Matrix<float> c = p.c.some_columns(columns(strip));
    const std::size_t pitch = ceil_div(c.columns, lanes) * lanes;
    const bool whole = c.columns == pitch;
    if (!whole) space.panel.fill(0);
    const Matrix<float> sums{space.sums.data(), rows, pitch};
    Matrix<const float> from{p.add && whole ? c.data : nullptr, rows, pitch, c.row_step};
    for (std::size_t layer = 0; layer < layers; ++layer) {
      const std::size_t turn = strip * layers + layer;
      const bool last = layer + 1 == layers;
      const Matrix<const float> next = source(turn + 1);
      pack(source(turn), space.panel.data(), pitch);
      sweep({.first_line = layer * rows,
             .depth = terms(layer).size,
             .background = p.background,
             .from = from,
             .to = whole && last ? c : sums,
             .c = last || (layer == 0 && p.add) ? c : Matrix<float>{},
             .next = next.column_step == 1 ? next : next.transposed()},
            space, lookahead);
      from = operand(sums.data, rows, pitch);
    }
    for (std::size_t i = 0; !whole && i < rows; ++i) {
      float* row = c.data + i * c.row_step;
      for (std::size_t k = 0; k < c.columns; ++k)
        row[k] = sums.data[i * pitch + k] + (p.add ? row[k] : 0);
    }
  }
}

class Kernels final : public SkippingKernels {
 public:
  // It breaks even where about a sixth are zero. On AVX-512 it has not been measured.
  bool pays(const Product<float>& p) const override {
    if (HWY_TARGET != HWY_AVX2 || std::min({p.c.rows, p.c.columns, p.a.columns}) < 32) return false;
    constexpr std::size_t samples = 256;
    std::size_t kept = 0;
    for (std::size_t i = 0; i < samples; ++i) {
      const std::size_t row = i * 99 % samples * p.a.rows / samples;
      const std::size_t column = i * 181 % samples * p.a.columns / samples;
      kept += p.a.data[row * p.a.row_step + column * p.a.column_step] != p.background ? 1 : 0;
      if (kept == 16 && i == 15) return false;
    }
    const std::size_t padded =
        std::max(p.c.columns, ceil_div(p.c.columns, most_columns) * busy_strip * lanes);
    return 5 * kept * padded < 4 * samples * p.c.columns;
  }

  void multiply(const Product<float>& p, float* workspace, Lookahead& lookahead) const override {
    Workspace& space = *new (workspace) Workspace;
    for_each_block(p, most_rows, most_layers * layer_depth, layer_depth,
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
