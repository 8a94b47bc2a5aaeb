// Highway's guard for a header that is compiled once for each instruction set.
#if defined(DUNLIN_TRANSPOSITION) == defined(HWY_TARGET_TOGGLE)
#ifdef DUNLIN_TRANSPOSITION
#undef DUNLIN_TRANSPOSITION
#else
#define DUNLIN_TRANSPOSITION
#endif

#include "backends/cpu/kernels/lanes.hpp"
#include "backends/cpu/matrix.hpp"

HWY_BEFORE_NAMESPACE();
namespace dunlin::cpu::HWY_NAMESPACE {

/// Element (i, j) goes to to[j × pitch + i], which should be in the first-level cache. Two squares
/// of four floats at a time take two rounds of interleaving.
template <class T>
HWY_INLINE void transpose_block(Matrix<const T> from, T* HWY_RESTRICT to, std::size_t pitch) {
  std::size_t rows = 0;
  std::size_t columns = 0;
#if HWY_TARGET <= HWY_AVX2
  if constexpr (std::is_same_v<T, float>) {
    constexpr hn::CappedTag<T, 8> d;
    constexpr hn::CappedTag<T, 4> half;
    rows = from.rows / 8 * 8;
    columns = from.columns / 4 * 4;
    for (std::size_t i = 0; i < rows; i += 8) {
      for (std::size_t j = 0; j < columns; j += 4) {
        const auto row = [&](std::size_t r) DUNLIN_INLINE {
          const T* first = from.data + (i + r) * from.row_step + j;
          return hn::Combine(d, hn::LoadU(half, first + 4 * from.row_step), hn::LoadU(half, first));
        };
        const auto put = [&](std::size_t c, auto even, auto odd) DUNLIN_INLINE {
          hn::StoreU(hn::InterleaveLower(d, even, odd), d, to + (j + c) * pitch + i);
          hn::StoreU(hn::InterleaveUpper(d, even, odd), d, to + (j + c + 1) * pitch + i);
        };
        put(0, hn::InterleaveLower(d, row(0), row(2)), hn::InterleaveLower(d, row(1), row(3)));
        put(2, hn::InterleaveUpper(d, row(0), row(2)), hn::InterleaveUpper(d, row(1), row(3)));
      }
    }
  }
#endif
  for (std::size_t i = columns == from.columns ? rows : 0; i < from.rows; ++i) {
    for (std::size_t j = i < rows ? columns : 0; j < from.columns; ++j) {
      to[j * pitch + i] = from.data[i * from.row_step + j];
    }
  }
}

}  // namespace dunlin::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
