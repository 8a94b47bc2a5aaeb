#pragma once

#include <dunlin/data/samples.hpp>

#include "backends/cpu/matrix.hpp"

namespace dunlin::cpu {

/// The windows of a convolution, numbered by image, row and column of its output.
struct Windows {
  Shape in;
  Shape out;
  std::size_t side = 1;
  std::size_t stride = 1;

  std::size_t size() const { return side * side * in.channels; }
};

/// Passes that move pixels.
template <class T>
class ImageKernels {
 public:
  virtual ~ImageKernels() = default;

  /// Writes a row of `patches` for each window in `range`. It moves whole vectors, so both arrays
  /// need a cache line to spare at the end.
  virtual void unfold(const Windows& windows, Range range, const T* images, T* patches) const = 0;

  /// The transpose of `unfold`, added to the images.
  virtual void fold(const Windows& windows, Range range, const T* patches, T* images) const = 0;

  /// 2×2 maxima of `count` images of `shape`. A choice is 0 to 3, the first of equals.
  virtual void pool(Shape shape, std::size_t count, const T* images, T* maxima,
                    T* choices) const = 0;

  /// Writes each value at its choice, and zeros elsewhere.
  virtual void unpool(Shape shape, std::size_t count, const T* values, const T* choices,
                      T* images) const = 0;

  /// Both matrices have contiguous rows.
  virtual void transpose(Matrix<const T> from, Matrix<T> to, bool add = false) const = 0;
};

template <class T>
const ImageKernels<T>& image_kernels();

}  // namespace dunlin::cpu
