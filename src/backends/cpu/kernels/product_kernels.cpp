#include "backends/cpu/kernels/product_kernels.hpp"

#include "backends/cpu/kernels/targets.hpp"
#include "backends/cpu/memory.hpp"
#include "backends/formulas.hpp"

#include <algorithm>
#include <array>
#include <bit>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "backends/cpu/kernels/product_kernels.cpp"
#include <hwy/foreach_target.h>

#include "backends/cpu/kernels/lanes.hpp"

HWY_BEFORE_NAMESPACE();
namespace dunlin::cpu::HWY_NAMESPACE {
namespace {

constexpr hn::ScalableTag<float> d;
constexpr std::size_t lanes = hn::MaxLanes(d);
using Vec = hn::Vec<decltype(d)>;

/// AVX-512 has 32 registers, and the others 16.
constexpr std::size_t widest_tile = HWY_TARGET == HWY_AVX3 ? 4 : 2;

/// A block of a and a panel of b fit the second-level cache together.
constexpr std::size_t most_rows = 384;
constexpr std::size_t most_depth = 256;
constexpr std::size_t panel_size = most_depth * 64;
static_assert(panel_size + (most_rows + 32) * (most_depth + 32) <= ProductKernels::workspace_size);

/// `Rows` rows of a product that is `Width` vectors wide, held in registers. Meanwhile it fetches
/// a little of the lookahead.
template <std::size_t Rows, std::size_t Width>
HWY_INLINE void tile(const Product<float>& p, std::size_t first, Lookahead& lookahead) {
  const std::size_t a_row = p.a.row_step;
  const std::size_t a_column = p.a.column_step;
  const std::size_t b_row = p.b.row_step;
  const std::size_t c_row = p.c.row_step;
  const float* a = p.a.data + first * a_row;
  const float* b = p.b.data;
  float* c = p.c.data + first * c_row;
  const auto place = [&](std::size_t i) { return c + i / Width * c_row + i % Width * lanes; };
  std::array<Vec, Rows * Width> sum;
  unrolled<Rows * Width>([&](std::size_t i) DUNLIN_INLINE { sum[i] = hn::Zero(d); });
  if (Width == widest_tile && p.a.columns >= 32) {
    unrolled<Rows * Width>([&](std::size_t i) DUNLIN_INLINE { __builtin_prefetch(place(i)); });
  }
  constexpr std::size_t pace = Width == 1 ? 32 : 64;
  const std::byte* wanted = lookahead.take(pace * p.a.columns);
  const std::size_t advance = wanted != nullptr ? pace : 0;
  if (wanted == nullptr) wanted = reinterpret_cast<const std::byte*>(b);
  for (std::size_t k = p.a.columns; k > 0; --k, a += a_column, b += b_row, wanted += advance) {
    __builtin_prefetch(wanted, 0, 2);
    std::array<Vec, Width> right;
    unrolled<Width>([&](std::size_t v) DUNLIN_INLINE { right[v] = hn::LoadU(d, b + v * lanes); });
    unrolled<Rows>([&](std::size_t r) DUNLIN_INLINE {
      const Vec left = hn::Set(d, a[r * a_row]);
      unrolled<Width>([&](std::size_t v) DUNLIN_INLINE {
        sum[r * Width + v] = hn::MulAdd(left, right[v], sum[r * Width + v]);
      });
    });
  }
  if (p.add) {
    unrolled<Rows * Width>([&](std::size_t i) DUNLIN_INLINE { sum[i] += hn::LoadU(d, place(i)); });
  }
  unrolled<Rows * Width>([&](std::size_t i) DUNLIN_INLINE { hn::StoreU(sum[i], d, place(i)); });
}

/// Tiles down the product from row `first`, in ever shorter ones at the end.
template <std::size_t Width, std::size_t Rows = (Width == widest_tile ? 6 : 8)>
HWY_NOINLINE void strip(const Product<float>& p, Lookahead& lookahead, std::size_t first = 0) {
  for (; first + Rows <= p.c.rows; first += Rows) tile<Rows, Width>(p, first, lookahead);
  if constexpr (Rows > 1) {
    if (first < p.c.rows) strip<Width, std::bit_floor(Rows - 1)>(p, lookahead, first);
  }
}

/// A copy whose rows or columns, whichever are contiguous, lie `pitch` apart.
Matrix<const float> packed(Matrix<const float> m, float* copy, std::size_t pitch) {
  if (m.column_step != 1) return packed(m.transposed(), copy, pitch).transposed();
  for (std::size_t i = 0; i < m.rows; ++i) {
    const float* from = m.data + i * m.row_step;
    float* to = copy + i * pitch;
    constexpr std::size_t ahead = 16;
    for (std::size_t j = 0; j < m.columns && i + ahead < m.rows; j += 16)
      __builtin_prefetch(from + ahead * m.row_step + j, 0, 2);
    for_lanes<float>(0, m.columns, [=](auto tag, std::size_t j) DUNLIN_INLINE {
      hn::StoreU(hn::LoadU(tag, from + j), tag, to + j);
    });
  }
  return {copy, m.rows, m.columns, pitch};
}

/// Strips across the product from column `first`, in ever narrower ones at the end.
template <std::size_t Width>
void strips(const Product<float>& p, float* panel, Lookahead& lookahead, std::size_t first = 0) {
  constexpr std::size_t columns = Width * lanes;
  for (; first + columns <= p.c.columns; first += columns) {
    Matrix<const float> b = p.b.some_columns({first, columns});
    if (b.row_step > 64 && p.c.rows > 24) b = packed(b, panel, columns);
    strip<Width>({p.a, b, p.c.some_columns({first, columns}), p.add}, lookahead);
  }
  if constexpr (Width > 1) strips<Width - 1>(p, panel, lookahead, first);
}

/// A product of at most `most_rows` and `most_depth`. Every strip reads all of a, so a is copied if
/// its lines lie a multiple of 1 KB apart, where they would compete for a few cache sets.
void block(Product<float> p, float* workspace, Lookahead& lookahead) {
  const bool by_rows = p.a.column_step == 1;
  const std::size_t step = by_rows ? p.a.row_step : p.a.column_step;
  if (step % 256 == 0 && (!by_rows || step > most_depth) && p.c.columns > widest_tile * lanes) {
    p.a = packed(p.a, workspace + panel_size, odd_lines<float>(by_rows ? p.a.columns : p.a.rows));
  }
  strips<widest_tile>(p, workspace, lookahead);
}

class Kernels final : public ProductKernels {
 public:
  bool suits(const Product<float>& p) const override {
    return lanes >= 8 && p.b.column_step == 1 && p.c.columns % lanes == 0;
  }

  void multiply(const Product<float>& p, float* workspace, Lookahead& lookahead) const override {
    if (p.c.rows <= most_rows && p.a.columns <= most_depth) return block(p, workspace, lookahead);
    const std::size_t heights = ceil_div(p.c.rows, most_rows);
    const std::size_t depths = ceil_div(p.a.columns, most_depth);
    for (std::size_t i = 0; i < heights; ++i) {
      const Range rows = Range{0, p.c.rows}.part(i, heights);
      for (std::size_t k = 0; k < depths; ++k) {
        const Range depth = Range{0, p.a.columns}.part(k, depths);
        block({p.a.some_rows(rows).some_columns(depth), p.b.some_rows(depth), p.c.some_rows(rows),
               p.add || k > 0},
              workspace, lookahead);
      }
    }
  }

  void round_to_bf16(Matrix<const float> m, std::uint16_t* out) const override {
    if (m.row_step == m.columns) m = {m.data, 1, m.rows * m.columns};
    for (std::size_t i = 0; i < m.rows; ++i, out += m.columns) {
      const float* row = m.data + i * m.row_step;
      for (std::size_t j = 0; j < m.columns; ++j) {
        out[j] = static_cast<std::uint16_t>(nearest_bf16(std::bit_cast<std::uint32_t>(row[j])));
      }
    }
  }
};

const ProductKernels& instance() {
  static const Kernels kernels;
  return kernels;
}

}  // namespace
}  // namespace dunlin::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace dunlin::cpu {

const ProductKernels& product_kernels() {
  static const auto& kernels = DUNLIN_WIDEST(instance)();
  return kernels;
}

}  // namespace dunlin::cpu
#endif
