// Highway's guard for a header that is compiled once for each instruction set.
#if defined(DUNLIN_LANES) == defined(HWY_TARGET_TOGGLE)
#ifdef DUNLIN_LANES
#undef DUNLIN_LANES
#else
#define DUNLIN_LANES
#endif

#include <hwy/highway.h>

/// Ends the head of a lambda in a kernel, which must be inlined to keep vectors in registers.
#define DUNLIN_INLINE HWY_ATTR __attribute__((always_inline))

HWY_BEFORE_NAMESPACE();
namespace dunlin::cpu::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// Calls body(tag, i) for vectors that cover [first, end): the widest, then narrower ones.
template <class T, class Body>
HWY_INLINE void for_lanes(std::size_t first, std::size_t end, const Body& body) {
  const hn::ScalableTag<T> full;
  const hn::CappedTag<T, 16 / sizeof(T)> narrow;
  for (; first + hn::Lanes(full) <= end; first += hn::Lanes(full)) body(full, first);
  if (first == end) return;
  for (; first + hn::Lanes(narrow) <= end; first += hn::Lanes(narrow)) body(narrow, first);
  for (; first < end; ++first) body(hn::CappedTag<T, 1>(), first);
}

/// Calls body(0), ..., body(Count − 1) with constants, so that arrays can stay in registers.
template <std::size_t Count, class Body>
HWY_INLINE void unrolled(const Body& body) {
  if constexpr (Count > 0) {
    unrolled<Count - 1>(body);
    body(Count - 1);
  }
}

}  // namespace dunlin::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
