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

template <class T>
constexpr std::size_t lanes_of = hn::MaxLanes(hn::ScalableTag<T>());

/// AVX-512 has 32 registers, and the others 16.
constexpr std::size_t widest_tile = HWY_TARGET == HWY_AVX3 ? 4 : 2;

/// A block of a and a panel of b fit the second-level cache together.
constexpr std::size_t most_rows = 384;
constexpr std::size_t most_depth = 256;
constexpr std::size_t panel_size = most_depth * 64;
static_assert(panel_size + (most_rows + 32) * (most_depth + 32) <=
              ProductKernels<float>::workspace_size);

/// `Rows` rows of a product that is `Width` vectors wide, held in registers. Meanwhile it fetches
/// a little of the lookahead.
template <std::size_t Rows, std::size_t Width, class T>
HWY_INLINE void tile(const Product<T>& p, std::size_t first, Lookahead& lookahead) {
  constexpr hn::ScalableTag<T> d;
  constexpr std::size_t lanes = lanes_of<T>;
  using Vec = hn::Vec<decltype(d)>;
  const std::size_t a_row = p.a.row_step;
  const std::size_t a_column = p.a.column_step;
  const std::size_t b_row = p.b.row_step;
  const std::size_t c_row = p.c.row_step;
  const T* a = p.a.data + first * a_row;
  const T* b = p.b.data;
  T* c = p.c.data + first * c_row;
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
template <std::size_t Width, std::size_t Rows = (Width == widest_tile ? 6 : 8), class T>
HWY_NOINLINE void strip(const Product<T>& p, Lookahead& lookahead, std::size_t first = 0) {
  for (; first + Rows <= p.c.rows; first += Rows) tile<Rows, Width>(p, first, lookahead);
  if constexpr (Rows > 1) {
    if (first < p.c.rows) strip<Width, std::bit_floor(Rows - 1)>(p, lookahead, first);
  }
}

/// A copy whose rows or columns, whichever are contiguous, lie `pitch` apart.
template <class T>
Matrix<const T> packed(Matrix<const T> m, T* copy, std::size_t pitch) {
  if (m.column_step != 1) return packed(m.transposed(), copy, pitch).transposed();
  for (std::size_t i = 0; i < m.rows; ++i) {
    const T* from = m.data + i * m.row_step;
    T* to = copy + i * pitch;
    constexpr std::size_t ahead = 16;
    for (std::size_t j = 0; j < m.columns && i + ahead < m.rows; j += cache_line / sizeof(T))
      __builtin_prefetch(from + ahead * m.row_step + j, 0, 2);
    for_lanes<T>(0, m.columns, [=](auto tag, std::size_t j) DUNLIN_INLINE {
      hn::StoreU(hn::LoadU(tag, from + j), tag, to + j);
    });
  }
  return {copy, m.rows, m.columns, pitch};
}

/// A copy in any layout, as rows that zeros fill up to `width`.
template <class T>
Matrix<const T> padded(Matrix<const T> m, T* HWY_RESTRICT copy, std::size_t width) {
  for (std::size_t i = 0; i < m.rows; ++i) {
    const T* row = m.data + i * m.row_step;
    for (std::size_t j = 0; j < m.columns; ++j) copy[i * width + j] = row[j * m.column_step];
    for (std::size_t j = m.columns; j < width; ++j) copy[i * width + j] = 0;
  }
  return {copy, m.rows, width};
}

/// The last columns, which do not fill a vector.
template <class T>
void ragged_strip(const Product<T>& p, T* panel, Lookahead& lookahead) {
  constexpr std::size_t lanes = lanes_of<T>;
  T* sums = panel + most_depth * lanes;
  strip<1>(Product<T>{p.a, padded(p.b, panel, lanes), {sums, p.c.rows, lanes}}, lookahead);
  for (std::size_t i = 0; i < p.c.rows; ++i) {
    T* row = p.c.data + i * p.c.row_step;
    for (std::size_t j = 0; j < p.c.columns; ++j)
      row[j] = sums[i * lanes + j] + (p.add ? row[j] : 0);
  }
}

/// Strips across the product from column `first`, in ever narrower ones at the end.
template <std::size_t Width, class T>
void strips(const Product<T>& p, T* panel, Lookahead& lookahead, std::size_t first = 0) {
  constexpr std::size_t columns = Width * lanes_of<T>;
  for (; first + columns <= p.c.columns; first += columns) {
    Matrix<const T> b = p.b.some_columns({first, columns});
    if (b.column_step != 1) b = padded(b, panel, columns);
    if (b.row_step > 64 && p.c.rows > 24) b = packed(b, panel, columns);
    strip<Width>(Product<T>{p.a, b, p.c.some_columns({first, columns}), p.add}, lookahead);
  }
  if constexpr (Width > 1) {
    strips<Width - 1>(p, panel, lookahead, first);
  } else if (const Range rest{first, p.c.columns - first}; rest.size > 0) {
    ragged_strip<T>({p.a, p.b.some_columns(rest), p.c.some_columns(rest), p.add}, panel, lookahead);
  }
}

/// A product of at most `most_rows` and `most_depth`. Every strip reads all of a, so a is copied if
/// its lines lie a multiple of 1 KB apart, where they would compete for a few cache sets.
template <class T>
void block(Product<T> p, T* workspace, Lookahead& lookahead) {
  const bool by_rows = p.a.column_step == 1;
  const std::size_t step = by_rows ? p.a.row_step : p.a.column_step;
  if (step * sizeof(T) % 1024 == 0 && (!by_rows || step > most_depth) &&
      p.c.columns > widest_tile * lanes_of<T>) {
    p.a = packed(p.a, workspace + panel_size, odd_lines<T>(by_rows ? p.a.columns : p.a.rows));
  }
  strips<widest_tile>(p, workspace, lookahead);
}

template <class T>
class Kernels final : public ProductKernels<T> {
 public:
  // An OpenBLAS that is older than the processor leaves its AVX-512 unused.
  bool suits(const Product<T>& p) const override {
    if (std::is_same_v<T, double>)
      return HWY_TARGET == HWY_AVX3 && p.c.rows >= 8 && p.c.columns >= 4;
    return lanes_of<T> >= 8 && p.b.column_step == 1 && p.c.columns % lanes_of<T> == 0;
  }

  void multiply(const Product<T>& p, T* workspace, Lookahead& lookahead) const override {
    if (p.c.rows <= most_rows && p.a.columns <= most_depth) return block(p, workspace, lookahead);
    for_each_block(p, most_rows, most_depth, /*depth_grain=*/1,
                   [&](const Product<T>& part) { block(part, workspace, lookahead); });
  }

  void round_to_bf16(Matrix<const T> m, std::uint16_t* out) const override {
    if (m.row_step == m.columns) m = {m.data, 1, m.rows * m.columns};
    for (std::size_t i = 0; i < m.rows; ++i, out += m.columns) {
      const T* row = m.data + i * m.row_step;
      for (std::size_t j = 0; j < m.columns; ++j) {
        const auto bits = std::bit_cast<std::uint32_t>(static_cast<float>(row[j]));
        out[j] = static_cast<std::uint16_t>(nearest_bf16(bits));
      }
    }
  }
};

template <class T>
const ProductKernels<T>& instance() {
  static const Kernels<T> kernels;
  return kernels;
}

}  // namespace
}  // namespace dunlin::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
DUNLIN_DISPATCH_EACH_TYPE(ProductKernels, product_kernels)
#endif
