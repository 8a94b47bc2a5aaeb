#include "backends/cpu/kernels/image_kernels.hpp"

#include "backends/cpu/kernels/targets.hpp"

#include <algorithm>
#include <array>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "backends/cpu/kernels/image_kernels.cpp"
#include <hwy/foreach_target.h>

#include "backends/cpu/kernels/transposition.hpp"

HWY_BEFORE_NAMESPACE();
namespace dunlin::cpu::HWY_NAMESPACE {
namespace {

/// Calls inside(patch, image, length) for each run of the patches that shows the images, and
/// outside(patch, length) for each run of padding, in the order of the patches. These are offsets.
template <class Inside, class Outside>
HWY_INLINE void for_runs(const Windows w, Range range, const Inside& inside,
                         const Outside& outside) {
  const std::size_t pad = w.side / 2;
  const std::size_t channels = w.in.channels;
  const std::size_t run = w.side * channels;
  const std::size_t row_size = w.in.width * channels;
  std::size_t patch = 0;
  for (std::size_t window = range.first; window < range.end();) {
    const std::size_t image = window / w.out.pixels();
    const std::size_t y = window % w.out.pixels() / w.out.width * w.stride;
    const std::size_t end = range.piece(window, w.out.width - window % w.out.width).end();
    const bool rows_inside = y >= pad && y + pad < w.in.height;
    for (std::size_t x = window % w.out.width * w.stride; window < end; ++window, x += w.stride) {
      // Positions before the first wrap around, and come back when the padding is skipped.
      std::size_t start = (image * w.in.height + y - pad) * row_size + (x - pad) * channels;
      if (rows_inside && x >= pad && x + pad < w.in.width) {
        for (std::size_t dy = 0; dy < w.side; ++dy, patch += run, start += row_size)
          inside(patch, start, run);
        continue;
      }
      const std::size_t left = (pad - std::min(x, pad)) * channels;
      const std::size_t right = std::min(w.side, w.in.width + pad - x) * channels;
      for (std::size_t dy = 0; dy < w.side; ++dy, patch += run, start += row_size) {
        if (y + dy - pad >= w.in.height) {
          outside(patch, run);
          continue;
        }
        outside(patch, left);
        inside(patch + left, start + left, right - left);
        outside(patch + right, run - right);
      }
    }
  }
}

/// Calls body(tag, corners, pooled) with the offsets of a vector of channels in a 2×2 block.
template <class T, class Body>
HWY_INLINE void for_blocks(Shape shape, std::size_t count, const Body& body) {
  const std::size_t channels = shape.channels;
  const std::size_t row = shape.width * channels;
  std::size_t pooled = 0;
  for (std::size_t image = 0; image < count; ++image) {
    for (std::size_t y = 0; y + 1 < shape.height; y += 2) {
      for (std::size_t x = 0; x + 1 < shape.width; x += 2, pooled += channels) {
        const std::size_t corner = image * shape.size() + y * row + x * channels;
        for_lanes<T>(0, channels, [&](auto d, std::size_t c) DUNLIN_INLINE {
          const std::size_t i = corner + c;
          body(d, std::array{i, i + channels, i + row, i + row + channels}, pooled + c);
        });
      }
    }
  }
}

template <class T>
class Kernels final : public ImageKernels<T> {
 public:
  void unfold(const Windows& windows, Range range, const T* images, T* patches) const override {
    const auto unfold_by = [&](auto d) DUNLIN_INLINE {
      const auto copy = [=](std::size_t patch, std::size_t image,
                            std::size_t length) DUNLIN_INLINE {
        for (std::size_t i = 0; i < length; i += hn::Lanes(d)) {
          hn::StoreU(hn::LoadU(d, images + image + i), d, patches + patch + i);
        }
      };
      const auto clear = [=](std::size_t patch, std::size_t length) DUNLIN_INLINE {
        for (std::size_t i = 0; i < length; i += hn::Lanes(d))
          hn::StoreU(hn::Zero(d), d, patches + patch + i);
      };
      for_runs(windows, range, copy, clear);
    };
    if (windows.side * windows.in.channels <= 4) return unfold_by(hn::CappedTag<T, 4>());
    unfold_by(hn::ScalableTag<T>());
  }

  void fold(const Windows& windows, Range range, const T* patches, T* images) const override {
    const auto add = [=](std::size_t patch, std::size_t image, std::size_t length) DUNLIN_INLINE {
      for_lanes<T>(0, length, [&](auto d, std::size_t i) DUNLIN_INLINE {
        T* pixel = images + image + i;
        hn::StoreU(hn::LoadU(d, pixel) + hn::LoadU(d, patches + patch + i), d, pixel);
      });
    };
    for_runs(windows, range, add, [](std::size_t /*patch*/, std::size_t /*length*/) {});
  }

  void pool(Shape shape, std::size_t count, const T* images, T* maxima, T* choices) const override {
    for_blocks<T>(shape, count, [=](auto d, auto corners, std::size_t pooled) DUNLIN_INLINE {
      auto best = hn::LoadU(d, images + corners[0]);
      auto choice = hn::Zero(d);
      unrolled<3>([&](std::size_t i) DUNLIN_INLINE {
        const auto value = hn::LoadU(d, images + corners[i + 1]);
        choice = hn::IfThenElse(value > best, hn::Set(d, static_cast<T>(i + 1)), choice);
        best = hn::Max(value, best);
      });
      hn::StoreU(best, d, maxima + pooled);
      hn::StoreU(choice, d, choices + pooled);
    });
  }

  void unpool(Shape shape, std::size_t count, const T* values, const T* choices,
              T* images) const override {
    if (shape.height % 2 == 1 || shape.width % 2 == 1) std::fill_n(images, count * shape.size(), 0);
    for_blocks<T>(shape, count, [=](auto d, auto corners, std::size_t pooled) DUNLIN_INLINE {
      const auto value = hn::LoadU(d, values + pooled);
      const auto choice = hn::LoadU(d, choices + pooled);
      unrolled<4>([&](std::size_t i) DUNLIN_INLINE {
        const auto chosen = choice == hn::Set(d, static_cast<T>(i));
        hn::StoreU(hn::IfThenElseZero(chosen, value), d, images + corners[i]);
      });
    });
  }

  void transpose(Matrix<const T> from, Matrix<T> to, bool add) const override {
    constexpr std::size_t block = 16;
    for (std::size_t top = 0; top < from.rows; top += block) {
      const std::size_t height = std::min(block, from.rows - top);
      for (std::size_t left = 0; left < from.columns; left += block) {
        const std::size_t width = std::min(block, from.columns - left);
        // Through a small copy, each cache line of either matrix is visited once.
        std::array<T, block * block> copy;  // NOLINT(cppcoreguidelines-pro-type-member-init)
        transpose_block(from.some_rows({top, height}).some_columns({left, width}), copy.data(),
                        block);
        for (std::size_t j = 0; j < width; ++j) {
          T* row = to.data + (left + j) * to.row_step + top;
          for_lanes<T>(0, height, [&](auto d, std::size_t i) DUNLIN_INLINE {
            const auto value = hn::LoadU(d, &copy[j * block + i]);
            hn::StoreU(add ? value + hn::LoadU(d, row + i) : value, d, row + i);
          });
        }
      }
    }
  }
};

template <class T>
const ImageKernels<T>& instance() {
  static const Kernels<T> kernels;
  return kernels;
}

}  // namespace
}  // namespace dunlin::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
DUNLIN_DISPATCH_EACH_TYPE(ImageKernels, image_kernels)
#endif
