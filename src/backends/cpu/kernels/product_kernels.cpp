#include "backends/cpu/kernels/product_kernels.hpp"

#include "backends/cpu/kernels/targets.hpp"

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

/// `Rows` rows of a product that is `Width` vectors wide, held in registers.
template <std::size_t Rows, std::size_t Width>
HWY_INLINE void tile(const Product<float>& p, std::size_t first) {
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
  for (std::size_t k = p.a.columns; k > 0; --k, a += a_column, b += b_row) {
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
HWY_NOINLINE void strip(const Product<float>& p, std::size_t first = 0) {
  for (; first + Rows <= p.c.rows; first += Rows) tile<Rows, Width>(p, first);
  if constexpr (Rows > 1) {
    if (first < p.c.rows) strip<Width, std::bit_floor(Rows - 1)>(p, first);
  }
}

/// Strips across the product from column `first`, in ever narrower ones at the end.
template <std::size_t Width>
void strips(const Product<float>& p, float* panel, std::size_t first = 0) {
  constexpr std::size_t columns = Width * lanes;
  for (; first + columns <= p.c.columns; first += columns) {
    Product<float> part{p.a, p.b.some_columns({first, columns}), p.c.some_columns({first, columns}),
                        p.add};
    // Rows that lie far apart would compete for the same cache sets.
    if (p.b.row_step > 64 && p.c.rows > 24) {
      for (std::size_t k = 0; k < p.b.rows; ++k) {
        unrolled<Width>([&](std::size_t v) DUNLIN_INLINE {
          hn::StoreU(hn::LoadU(d, part.b.data + k * p.b.row_step + v * lanes), d,
                     panel + k * columns + v * lanes);
        });
      }
      part.b = {panel, p.b.rows, columns};
    }
    strip<Width>(part);
  }
  if constexpr (Width > 1) strips<Width - 1>(p, panel, first);
}

class Kernels final : public ProductKernels {
 public:
  bool suits(const Product<float>& p) const override {
    return lanes >= 8 && p.b.column_step == 1 && p.c.columns % lanes == 0;
  }

  void multiply(const Product<float>& p, float* panel) const override {
    static const std::size_t depth = getenv("DEPTH") ? atoi(getenv("DEPTH")) : 256;
    const Range all{0, p.a.columns};
    for (std::size_t k = 0; k < all.size; k += depth) {
      const Range part = all.piece(k, depth);
      strips<widest_tile>({p.a.some_columns(part), p.b.some_rows(part), p.c, p.add || k > 0}, panel);
    }
  }

  void round_to_bf16(Matrix<const float> m, std::uint16_t* out) const override {
    if (m.row_step == m.columns) m = {m.data, 1, m.rows * m.columns};
    for (std::size_t i = 0; i < m.rows; ++i, out += m.columns) {
      const float* row = m.data + i * m.row_step;
      for (std::size_t j = 0; j < m.columns; ++j) {
        const auto bits = std::bit_cast<std::uint32_t>(row[j]);
        out[j] = static_cast<std::uint16_t>((bits + 0x7fff + ((bits >> 16) & 1)) >> 16);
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
