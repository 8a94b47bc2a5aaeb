#include "backends/cpu/kernels/skipping_kernels.hpp"

#include "backends/cpu/kernels/image_kernels.hpp"
#include "backends/cpu/kernels/targets.hpp"
#include "backends/cpu/memory.hpp"

#include <algorithm>
#include <array>
#include <bit>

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

/// One row of a in one layer, less the background.
using Line = std::array<float, layer_depth>;

/// A bit for each entry of a line that is not zero.
using Mask = std::uint64_t;

struct alignas(cache_line) Workspace {
  std::array<float, layer_depth * strip_columns> panel;
  std::array<float, strip_columns> base;  ///< the background's product with the panel
  std::array<float, most_rows * strip_columns> sums;
  std::array<Line, most_layers * most_rows> lines;
  std::array<Mask, most_layers * most_rows> masks;
};
static_assert(sizeof(Workspace) <= SkippingKernels::workspace_size * sizeof(float));

HWY_NOINLINE void fill(Matrix<const float> a, float background, Line* lines, Mask* masks) {
  if (a.column_step != 1) {
    image_kernels<float>().transpose(a.transposed(),
                                     {lines->data(), a.rows, a.columns, layer_depth});
    a = {lines->data(), a.rows, a.columns, layer_depth};
  }
  for (std::size_t i = 0; i < a.rows; ++i) {
    const float* row = a.data + i * a.row_step;
    float* line = lines[i].data();
    Mask zeros = 0;
    const auto mark = [&](auto tag, std::size_t k) DUNLIN_INLINE {
      const auto values = hn::LoadU(tag, row + k) - hn::Set(tag, background);
      hn::StoreU(values, tag, line + k);
      std::array<std::uint8_t, 8> bits{};
      hn::StoreMaskBits(tag, values == hn::Zero(tag), bits.data());
      zeros |= Mask{bits[0]} << k;
    };
    if (a.columns == layer_depth) {
      unrolled<layer_depth / lanes>([&](std::size_t v) DUNLIN_INLINE { mark(d, v * lanes); });
    } else {
      std::size_t k = 0;
      for (; k + lanes <= a.columns; k += lanes) mark(d, k);
      for (; k < a.columns; ++k) mark(hn::CappedTag<float, 1>(), k);
    }
    masks[i] = ~zeros & ~Mask{0} >> (layer_depth - a.columns);
  }
}

using Sums = std::array<Vec, strip_width>;

HWY_INLINE void add_scaled(float scale, const float* row, Sums& sums) {
  unrolled<strip_width>([&](std::size_t v) DUNLIN_INLINE {
    sums[v] = hn::MulAdd(hn::Set(d, scale), hn::Load(d, row + v * lanes), sums[v]);
  });
}

HWY_NOINLINE void set_base(float background, std::size_t depth, Workspace& space) {
  Sums sums;
  unrolled<strip_width>([&](std::size_t v) DUNLIN_INLINE { sums[v] = hn::Zero(d); });
  for (std::size_t k = 0; background != 0 && k < depth; ++k)
    add_scaled(background, &space.panel[k * strip_columns], sums);
  unrolled<strip_width>([&](std::size_t v)
                            DUNLIN_INLINE { hn::Store(sums[v], d, &space.base[v * lanes]); });
}

/// to = from + base + lines × panel, where `from` may be absent.
HWY_NOINLINE void strip(const Workspace& space, std::size_t first_line, Matrix<const float> from,
                        Matrix<float> to, Lookahead& lookahead) {
  constexpr std::size_t pace = 8 * cache_line;
  for (std::size_t i = 0; i < to.rows; ++i) {
    float* out = to.data + i * to.row_step;
    const float* line = space.lines[first_line + i].data();
    const std::byte* wanted = lookahead.take(pace);
    for (std::size_t j = 0; wanted != nullptr && j < pace; j += cache_line) {
      __builtin_prefetch(wanted + j, 0, 2);
    }
    for (std::size_t j = 0; j < strip_columns; j += cache_line / sizeof(float)) {
      __builtin_prefetch(out + 2 * to.row_step + j);
      __builtin_prefetch(line + 2 * layer_depth + j);
    }
    Sums sums;
    unrolled<strip_width>([&](std::size_t v)
                              DUNLIN_INLINE { sums[v] = hn::Load(d, &space.base[v * lanes]); });
    for (Mask rest = space.masks[first_line + i]; rest != 0; rest &= rest - 1) {
      const std::size_t k = hwy::Num0BitsBelowLS1Bit_Nonzero64(rest);
      add_scaled(line[k], &space.panel[k * strip_columns], sums);
    }
    unrolled<strip_width>([&](std::size_t v) DUNLIN_INLINE {
      if (from.data != nullptr) sums[v] += hn::LoadU(d, from.data + i * from.row_step + v * lanes);
      hn::StoreU(sums[v], d, out + v * lanes);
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
  const auto terms = [&](std::size_t layer) {
    return Range{0, p.a.columns}.piece(layer * layer_depth, layer_depth);
  };
  for (std::size_t layer = 0; layer < layers; ++layer) {
    fill(p.a.some_columns(terms(layer)), p.background, &space.lines[layer * rows],
         &space.masks[layer * rows]);
  }
  const Matrix<float> sums{space.sums.data(), rows, strip_columns};
  for (std::size_t j = 0; j < p.c.columns; j += strip_columns) {
    const Range columns = Range{0, p.c.columns}.piece(j, strip_columns);
    const bool whole = columns.size == strip_columns;
    const Matrix<float> c = p.c.some_columns(columns);
    Matrix<const float> from{p.add && whole ? c.data : nullptr, rows, strip_columns, c.row_step};
    for (std::size_t layer = 0; layer < layers; ++layer) {
      pack(p.b.some_rows(terms(layer)).some_columns(columns), space.panel.data());
      set_base(p.background, terms(layer).size, space);
      strip(space, layer * rows, from, whole && layer + 1 == layers ? c : sums, lookahead);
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
      kept += p.a.data[row * p.a.row_step + column * p.a.column_step] != p.background ? 1 : 0;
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
