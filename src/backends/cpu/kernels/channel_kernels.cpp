#include "backends/cpu/kernels/channel_kernels.hpp"

#include "backends/cpu/kernels/targets.hpp"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "backends/cpu/kernels/channel_kernels.cpp"
#include <hwy/foreach_target.h>

#include "backends/cpu/kernels/lanes.hpp"

HWY_BEFORE_NAMESPACE();
namespace dunlin::cpu::HWY_NAMESPACE {
namespace {

/// Calls body(tag, channel, first, end) for a vector of channels and a few rows, whose elements are
/// first, first + channels, ... So coefficients stay in registers, and memory is read in order.
template <class T, class Body>
HWY_INLINE void for_columns(Extent extent, const Body& body) {
  const std::size_t size = extent.rows * extent.channels;
  const std::size_t band = std::max<std::size_t>(4, 512 / extent.channels) * extent.channels;
  for (std::size_t first = 0; first < size; first += band) {
    const std::size_t end = std::min(size, first + band);
    for_lanes<T>(0, extent.channels,
                 [&](auto d, std::size_t c) DUNLIN_INLINE { body(d, c, first + c, end); });
  }
}

template <class D, class T>
HWY_INLINE auto load_or(D d, const T* values, std::size_t i, T absent) {
  return values != nullptr ? hn::LoadU(d, values + i) : hn::Set(d, absent);
}

template <class D, class T>
HWY_INLINE void add_to(D d, T* sum, hn::Vec<D> value) {
  hn::StoreU(hn::LoadU(d, sum) + value, d, sum);
}

template <class T>
class Kernels final : public ChannelKernels<T> {
 public:
  void join(Extent extent, Affine<T> main, Affine<T> skip, bool relu, T* out) const override {
    for_columns<T>(
        extent, [=](auto d, std::size_t c, std::size_t i, std::size_t end) DUNLIN_INLINE {
          const auto main_scale = load_or(d, main.scale, c, T{1});
          const auto skip_scale = load_or(d, skip.scale, c, T{1});
          const auto shift = load_or(d, main.shift, c, T{0}) + load_or(d, skip.shift, c, T{0});
          for (; i < end; i += extent.channels) {
            auto y = hn::MulAdd(main_scale, hn::LoadU(d, main.values + i), shift);
            if (skip.values != nullptr)
              y = hn::MulAdd(skip_scale, hn::LoadU(d, skip.values + i), y);
            if (relu) y = hn::IfThenZeroElse(y < hn::Zero(d), y);
            hn::StoreU(y, d, out + i);
          }
        });
  }

  void join_gradient(Extent extent, const JoinGradient<T>& job) const override {
    for_columns<T>(extent,
                   [=](auto d, std::size_t c, std::size_t i, std::size_t end) DUNLIN_INLINE {
                     auto sum = hn::Zero(d);
                     auto with_main = sum;
                     auto with_skip = sum;
                     for (; i < end; i += extent.channels) {
                       auto g = hn::LoadU(d, job.gradient + i);
                       if (job.addend != nullptr) g += hn::LoadU(d, job.addend + i);
                       if (job.activated != nullptr) {
                         g = hn::IfThenElseZero(hn::LoadU(d, job.activated + i) > hn::Zero(d), g);
                       }
                       hn::StoreU(g, d, job.result + i);
                       sum += g;
                       if (job.main != nullptr)
                         with_main = hn::MulAdd(g, hn::LoadU(d, job.main + i), with_main);
                       if (job.skip != nullptr)
                         with_skip = hn::MulAdd(g, hn::LoadU(d, job.skip + i), with_skip);
                     }
                     if (job.sums == nullptr) return;
                     add_to(d, job.sums + c, sum);
                     if (job.main != nullptr) add_to(d, job.sums + extent.channels + c, with_main);
                     if (job.skip != nullptr)
                       add_to(d, job.sums + 2 * extent.channels + c, with_skip);
                   });
  }

  void moments(Extent extent, const T* z, T* sums) const override {
    for_columns<T>(extent,
                   [=](auto d, std::size_t c, std::size_t i, std::size_t end) DUNLIN_INLINE {
                     auto sum = hn::Zero(d);
                     auto squares = sum;
                     for (; i < end; i += extent.channels) {
                       const auto value = hn::LoadU(d, z + i);
                       sum += value;
                       squares = hn::MulAdd(value, value, squares);
                     }
                     add_to(d, sums + c, sum);
                     add_to(d, sums + extent.channels + c, squares);
                   });
  }
};

template <class T>
const ChannelKernels<T>& instance() {
  static const Kernels<T> kernels;
  return kernels;
}

}  // namespace
}  // namespace dunlin::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
DUNLIN_DISPATCH_EACH_TYPE(ChannelKernels, channel_kernels)
#endif
