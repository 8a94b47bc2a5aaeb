// Highway's guard for a header that is compiled once for each instruction set.
#if defined(DUNLIN_WINOGRAD_RULES) == defined(HWY_TARGET_TOGGLE)
#ifdef DUNLIN_WINOGRAD_RULES
#undef DUNLIN_WINOGRAD_RULES
#else
#define DUNLIN_WINOGRAD_RULES
#endif

#include "backends/cpu/kernels/lanes.hpp"

#include <array>

// The one-dimensional transforms, at the points 0, ±a, ±b and ∞. These a and b cost no more than
// the usual 1 and 2, and lose fewer digits. Each `back` is the transpose of its `forth`.

HWY_BEFORE_NAMESPACE();
namespace dunlin::cpu::HWY_NAMESPACE {

constexpr float a = 0.625F;
constexpr float b = 1.5F;
constexpr float aa = a * a;
constexpr float bb = b * b;

/// k x
template <class D, class V>
HWY_INLINE V times(D d, float k, V x) {
  return hn::Set(d, k) * x;
}

/// y + k x
template <class D, class V>
HWY_INLINE V plus(D d, V y, float k, V x) {
  return hn::MulAdd(hn::Set(d, k), x, y);
}

/// Bᵀ, whose rows are the coefficients of x(x² − a²)(x² − b²) without one of its factors.
struct InputRule {
  static constexpr std::size_t side = 6;
  static constexpr std::size_t border = 1;
  static constexpr bool adds = true;

  template <class D, class V>
  static HWY_INLINE std::array<V, 6> forth(D d, const std::array<V, side>& x) {
    const V even_a = plus(d, x[4], -bb, x[2]);
    const V odd_a = plus(d, x[3], -bb, x[1]);
    const V even_b = plus(d, x[4], -aa, x[2]);
    const V odd_b = plus(d, x[3], -aa, x[1]);
    return {plus(d, plus(d, x[4], -aa - bb, x[2]), aa * bb, x[0]),
            plus(d, even_a, a, odd_a),
            plus(d, even_a, -a, odd_a),
            plus(d, even_b, b, odd_b),
            plus(d, even_b, -b, odd_b),
            plus(d, plus(d, x[5], -aa - bb, x[3]), aa * bb, x[1])};
  }

  template <class D, class V>
  static HWY_INLINE std::array<V, side> back(D d, const std::array<V, 6>& m) {
    const V even_a = m[1] + m[2];
    const V odd_a = m[1] - m[2];
    const V even_b = m[3] + m[4];
    const V odd_b = m[3] - m[4];
    return {times(d, aa * bb, m[0]),
            plus(d, plus(d, times(d, aa * bb, m[5]), -a * bb, odd_a), -b * aa, odd_b),
            plus(d, plus(d, times(d, -aa - bb, m[0]), -bb, even_a), -aa, even_b),
            plus(d, plus(d, times(d, -aa - bb, m[5]), a, odd_a), b, odd_b),
            m[0] + even_a + even_b,
            m[5]};
  }
};

/// G: the filter's polynomial at each point, over the value of Bᵀ's row there.
struct FilterRule {
  static constexpr std::size_t side = 3;
  static constexpr std::size_t border = 0;
  static constexpr bool adds = true;
  static constexpr float at_zero = 1 / (aa * bb);
  static constexpr float at_a = 1 / (2 * aa * (aa - bb));
  static constexpr float at_b = 1 / (2 * bb * (bb - aa));

  template <class D, class V>
  static HWY_INLINE std::array<V, 6> forth(D d, const std::array<V, side>& w) {
    const V even_a = times(d, at_a, plus(d, w[0], aa, w[2]));
    const V even_b = times(d, at_b, plus(d, w[0], bb, w[2]));
    return {times(d, at_zero, w[0]),          plus(d, even_a, a * at_a, w[1]),
            plus(d, even_a, -a * at_a, w[1]), plus(d, even_b, b * at_b, w[1]),
            plus(d, even_b, -b * at_b, w[1]), w[2]};
  }

  template <class D, class V>
  static HWY_INLINE std::array<V, side> back(D d, const std::array<V, 6>& m) {
    const V even_a = times(d, at_a, m[1] + m[2]);
    const V even_b = times(d, at_b, m[3] + m[4]);
    return {plus(d, even_a + even_b, at_zero, m[0]),
            plus(d, times(d, a * at_a, m[1] - m[2]), b * at_b, m[3] - m[4]),
            plus(d, plus(d, m[5], aa, even_a), bb, even_b)};
  }
};

/// A: a cubic at each point.
struct OutputRule {
  static constexpr std::size_t side = 4;
  static constexpr std::size_t border = 0;
  static constexpr bool adds = false;

  template <class D, class V>
  static HWY_INLINE std::array<V, 6> forth(D d, const std::array<V, side>& y) {
    const V even_a = plus(d, y[0], aa, y[2]);
    const V odd_a = plus(d, y[1], aa, y[3]);
    const V even_b = plus(d, y[0], bb, y[2]);
    const V odd_b = plus(d, y[1], bb, y[3]);
    return {y[0],
            plus(d, even_a, a, odd_a),
            plus(d, even_a, -a, odd_a),
            plus(d, even_b, b, odd_b),
            plus(d, even_b, -b, odd_b),
            y[3]};
  }

  template <class D, class V>
  static HWY_INLINE std::array<V, side> back(D d, const std::array<V, 6>& m) {
    const V even_a = m[1] + m[2];
    const V odd_a = m[1] - m[2];
    const V even_b = m[3] + m[4];
    const V odd_b = m[3] - m[4];
    return {m[0] + even_a + even_b, plus(d, times(d, a, odd_a), b, odd_b),
            plus(d, times(d, aa, even_a), bb, even_b),
            plus(d, plus(d, m[5], a * aa, odd_a), b * bb, odd_b)};
  }
};

}  // namespace dunlin::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
