#include "backends/cpu/kernels/vector_kernels.hpp"

#include "backends/cpu/kernels/targets.hpp"
#include "backends/cpu/memory.hpp"

#include <array>
#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "backends/cpu/kernels/vector_kernels.cpp"
#include <hwy/foreach_target.h>

#include "backends/cpu/kernels/lanes.hpp"

HWY_BEFORE_NAMESPACE();
namespace dunlin::cpu::HWY_NAMESPACE {
namespace {

/// A zero stays zero, and a NaN stays NaN, so that DSignSGD cannot hide a divergence.
template <class D, class V>
HWY_INLINE V sign(D d, V z) {
  return hn::IfThenElse(hn::Abs(z) > hn::Zero(d), hn::CopySignToAbs(hn::Set(d, 1), z), z);
}

/// Combines `Count` vectors from element i on, which shares the cost of reading the terms.
template <std::size_t Count, class D, class T>
HWY_INLINE void combine_at(D d, std::span<const HostTerm<T>> terms, T* result, std::size_t i) {
  const std::size_t lanes = hn::Lanes(d);
  using Vectors = std::array<hn::Vec<D>, Count>;
  Vectors sum;
  unrolled<Count>([&](std::size_t v) DUNLIN_INLINE { sum[v] = hn::Zero(d); });
  for (const HostTerm<T>& term : terms) {
    Vectors z;
    unrolled<Count>([&](std::size_t v)
                        DUNLIN_INLINE { z[v] = hn::LoadU(d, term.z + i + v * lanes); });
    if (term.kind == Term::Kind::sign) {
      unrolled<Count>([&](std::size_t v) DUNLIN_INLINE { z[v] = sign(d, z[v]); });
    } else if (term.kind == Term::Kind::square) {
      unrolled<Count>([&](std::size_t v) DUNLIN_INLINE { z[v] *= z[v]; });
    } else if (term.kind == Term::Kind::over_root) {
      unrolled<Count>([&](std::size_t v) DUNLIN_INLINE {
        z[v] =
            z[v] / (hn::Sqrt(hn::LoadU(d, term.other + i + v * lanes)) + hn::Set(d, term.offset));
      });
    }
    for (std::size_t j = 0; j < term.weights.size(); ++j) {
      const auto weight = hn::Set(d, term.scale * static_cast<T>(term.weights[j]));
      const T* copy = term.copies + j * term.pitch + i;
      unrolled<Count>([&](std::size_t v) DUNLIN_INLINE {
        sum[v] = hn::MulAdd(weight, hn::LoadU(d, copy + v * lanes) - z[v], sum[v]);
      });
    }
    unrolled<Count>([&](std::size_t v) DUNLIN_INLINE {
      sum[v] = hn::MulAdd(hn::Set(d, term.own_scale), z[v], sum[v]);
    });
  }
  unrolled<Count>([&](std::size_t v)
                      DUNLIN_INLINE { hn::StoreU(sum[v], d, result + i + v * lanes); });
}

template <class Stored, class T>
void gather_rows(const Stored* values, const Inputs& inputs, std::span<const std::size_t> rows,
                 T* HWY_RESTRICT out) {
  const std::size_t features = inputs.offset.size();
  const double* offset = inputs.offset.data();
  const double* factor = inputs.factor.data();
  // Rows lie at random, so the processor cannot foresee them.
  constexpr std::size_t ahead = 4;
  const std::size_t fetched = std::min(features, 1024 / sizeof(Stored));
  for (std::size_t i = 0; i < rows.size(); ++i, out += features) {
    const Stored* coming = values + rows[std::min(i + ahead, rows.size() - 1)] * features;
    for (std::size_t j = 0; j < fetched; j += cache_line / sizeof(Stored)) {
      __builtin_prefetch(coming + j);
    }
    const Stored* row = values + rows[i] * features;
    for (std::size_t j = 0; j < features; ++j) {
      out[j] = static_cast<T>((row[j] - offset[j]) * factor[j]);
    }
  }
}

template <class T>
class Kernels final : public VectorKernels<T> {
 public:
  void combine(std::span<const HostTerm<T>> terms, T* result, std::size_t size) const override {
    const hn::ScalableTag<T> full;
    constexpr std::size_t count = 4;
    const std::size_t step = count * hn::Lanes(full);
    std::size_t first = 0;
    for (; first + step <= size; first += step) combine_at<count>(full, terms, result, first);
    for_lanes<T>(first, size,
                 [&](auto d, std::size_t i) DUNLIN_INLINE { combine_at<1>(d, terms, result, i); });
  }

  void add(const T* z, T* HWY_RESTRICT result, std::size_t size) const override {
    for (std::size_t i = 0; i < size; ++i) result[i] += z[i];
  }

  void cube(T* z, std::size_t size) const override {
    for (std::size_t i = 0; i < size; ++i) z[i] *= z[i] * z[i];
  }

  void threshold(Matrix<T> codes, const T* offsets, const T* thresholds, T* sums) const override {
    for_lanes<T>(0, codes.columns, [&](auto d, std::size_t j) DUNLIN_INLINE {
      const auto offset = hn::LoadU(d, offsets + j);
      const auto least = hn::LoadU(d, thresholds + j);
      std::array sum{hn::Zero(d), hn::Zero(d), hn::Zero(d), hn::Zero(d)};
      for (std::size_t i = 0; i < codes.rows; ++i) {
        T* place = codes.data + i * codes.row_step + j;
        const auto code = hn::LoadU(d, place) + offset;
        const auto small = hn::Abs(code) < least;
        const auto dropped = hn::IfThenElseZero(small, code);
        hn::StoreU(code - dropped, d, place);
        sum = {sum[0] + (code - dropped), sum[1] + dropped, sum[2] + hn::Abs(dropped),
               sum[3] + hn::IfThenElseZero(small, hn::Set(d, 1))};
      }
      for (std::size_t row = 0; row < sum.size(); ++row) {
        T* total = sums + row * codes.columns + j;
        hn::StoreU(hn::LoadU(d, total) + sum[row], d, total);
      }
    });
  }

  double sum_of_squares(const T* z, std::size_t size) const override {
    double sum = 0;
#pragma omp simd reduction(+ : sum)
    for (std::size_t i = 0; i < size; ++i) sum += static_cast<double>(z[i]) * z[i];
    return sum;
  }

  double add_penalty(const T* x, Penalty penalty, T* g, std::size_t size) const override {
    const auto l1 = static_cast<T>(penalty.l1);
    const auto l2 = static_cast<T>(penalty.l2);
    constexpr std::size_t block = 8192;
    double value = 0;
    for (std::size_t first = 0; first < size; first += block) {
      // Many short sums are exact enough in T, and keep up with the memory.
      std::array<T, 128> sums{};
      for_lanes<T>(first, std::min(first + block, size), [&](auto d, std::size_t i) DUNLIN_INLINE {
        const auto w = hn::LoadU(d, x + i);
        const auto pull = hn::Set(d, l1) * sign(d, w);
        hn::StoreU(hn::MulAdd(hn::Set(d, l2), w, hn::LoadU(d, g + i)) + pull, d, g + i);
        T* sum = &sums[i % sums.size()];
        hn::StoreU(hn::MulAdd(w, hn::MulAdd(hn::Set(d, l2 / 2), w, pull), hn::LoadU(d, sum)), d,
                   sum);
      });
#pragma omp simd reduction(+ : value)
      for (std::size_t i = 0; i < sums.size(); ++i) value += sums[i];
    }
    return value;
  }

  void gather(const Inputs& inputs, std::span<const std::size_t> rows, T* out) const override {
    std::visit([&](const auto& values) HWY_ATTR { gather_rows(values.data(), inputs, rows, out); },
               inputs.samples.values);
  }
};

template <class T>
const VectorKernels<T>& instance() {
  static const Kernels<T> kernels;
  return kernels;
}

}  // namespace
}  // namespace dunlin::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
DUNLIN_DISPATCH_EACH_TYPE(VectorKernels, vector_kernels)
#endif
