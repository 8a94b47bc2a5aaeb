#pragma once

// A file of kernels is compiled three times, by Highway's foreach_target.h: for AVX-512, for AVX2
// and for any x86-64. It includes this header first.

#define HWY_DISABLED_TARGETS ((HWY_AVX3 - 1) | HWY_SSE4 | HWY_SSSE3)

#include "backends/cpu/onednn.hpp"

#include <hwy/targets.h>

#include <type_traits>

namespace dunlin::cpu {

/// Follows oneDNN's choice of instructions, so that one setting caps both.
template <class Function>
Function* widest_of(std::type_identity_t<Function*> avx512, std::type_identity_t<Function*> avx2,
                    Function* baseline) {
  const auto usable = [](Function* function, std::int64_t target, Vectors vectors) {
    return function != nullptr && (hwy::SupportedTargets() & target) != 0 &&
           widest_vectors() >= vectors;
  };
  if (usable(avx512, HWY_AVX3, Vectors::avx512)) return avx512;
  return usable(avx2, HWY_AVX2, Vectors::avx2) ? avx2 : baseline;
}

}  // namespace dunlin::cpu

/// The compilation of `function` that suits this processor.
#define DUNLIN_WIDEST(function) \
  widest_of(HWY_CHOOSE_AVX3(function), HWY_CHOOSE_AVX2(function), &HWY_STATIC_DISPATCH(function))

/// Defines `name`() as the `instance`() that suits this processor.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define DUNLIN_DISPATCH(Interface, name)                    \
  namespace dunlin::cpu {                                   \
  const Interface& name() {                                 \
    static const auto& kernels = DUNLIN_WIDEST(instance)(); \
    return kernels;                                         \
  }                                                         \
  }

/// The same for templates, with float and double.
#define DUNLIN_DISPATCH_EACH_TYPE(Interface, name)             \
  namespace dunlin::cpu {                                      \
  template <class T>                                           \
  const Interface<T>& name() {                                 \
    static const auto& kernels = DUNLIN_WIDEST(instance<T>)(); \
    return kernels;                                            \
  }                                                            \
  template const Interface<float>& name();                     \
  template const Interface<double>& name();                    \
  }
// NOLINTEND(bugprone-macro-parentheses)
