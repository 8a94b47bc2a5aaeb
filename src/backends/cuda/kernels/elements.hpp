#pragma once

#include "backends/formulas.hpp"

#include <array>
#include <bit>
#include <concepts>
#include <type_traits>

namespace dunlin::cuda {

/// The GPU's own NaN has all its bits set, and rounding would carry it over into a zero.
DUNLIN_ANY_DEVICE std::uint32_t bf16_bits(float value) {
  return std::isnan(value) ? 0x7fc0 : nearest_bf16(std::bit_cast<std::uint32_t>(value));
}

class Bf16 {
 public:
  Bf16() = default;

  template <std::floating_point F>
  DUNLIN_ANY_DEVICE explicit Bf16(F value)
      : bits_(static_cast<std::uint16_t>(bf16_bits(static_cast<float>(value)))) {}

  template <std::floating_point F>
  DUNLIN_ANY_DEVICE explicit operator F() const {
    return std::bit_cast<float>(std::uint32_t{bits_} << 16);
  }

 private:
  std::uint16_t bits_;
};

/// Networks store their activations as some type A. This is the type of their arithmetic and state.
template <class A>
using Real = std::conditional_t<std::is_same_v<A, double>, double, float>;

/// The elements of the widest load.
template <class A>
inline constexpr std::size_t widest = 16 / sizeof(A);

/// Neighbouring elements that move in one instruction, and so must be aligned.
template <class A, std::size_t Width>
struct alignas(Width == 1 ? sizeof(A) : 16) Pack {
  std::array<A, Width> lanes;

  DUNLIN_ANY_DEVICE Real<A> operator[](std::size_t k) const {
    return static_cast<Real<A>>(lanes[k]);
  }
  DUNLIN_ANY_DEVICE void set(std::size_t k, Real<A> value) { lanes[k] = static_cast<A>(value); }
};

/// In whole words. Otherwise each load is taken apart at once, and the next must wait for it.
template <>
struct alignas(16) Pack<Bf16, widest<Bf16>> {
  std::array<std::uint32_t, 4> pairs;

  DUNLIN_ANY_DEVICE float operator[](std::size_t k) const {
    return std::bit_cast<float>(k % 2 == 0 ? pairs[k / 2] << 16 : pairs[k / 2] & 0xffff0000);
  }
  DUNLIN_ANY_DEVICE void set(std::size_t k, float value) {
    const std::uint32_t bits = bf16_bits(value);
    std::uint32_t& pair = pairs[k / 2];
    pair = k % 2 == 0 ? (pair & 0xffff0000) | bits : (pair & 0xffff) | bits << 16;
  }
};

template <class A, std::size_t Width>
DUNLIN_ANY_DEVICE void store(const Pack<A, Width>& pack, A* values, std::size_t i) {
#ifdef __CUDA_ARCH__
  // nvcc sometimes splits a plain assignment into a store for each lane.
  if constexpr (sizeof pack == sizeof(uint4)) {
    __stwb(reinterpret_cast<uint4*>(values + i), std::bit_cast<uint4>(pack));
    return;
  }
#endif
  *reinterpret_cast<Pack<A, Width>*>(values + i) = pack;
}

/// The elements from i on, or `absent` in each lane if there are no values.
template <std::size_t Width, class A>
DUNLIN_ANY_DEVICE Pack<A, Width> load(const A* values, std::size_t i, Real<A> absent = 0) {
  if (values != nullptr) return *reinterpret_cast<const Pack<A, Width>*>(values + i);
  Pack<A, Width> pack{};
  for (std::size_t k = 0; k < Width; ++k) pack.set(k, absent);
  return pack;
}

template <class From, class To>
struct Convert {
  const From* from;
  To* to;
  bool add = false;

  DUNLIN_ANY_DEVICE void operator()(std::size_t i) const {
    auto value = static_cast<Real<To>>(from[i]);
    if (add) value += static_cast<Real<To>>(to[i]);
    to[i] = static_cast<To>(value);
  }
};

}  // namespace dunlin::cuda
