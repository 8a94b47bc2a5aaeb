#pragma once

#include <dunlin/data/image.hpp>

#include "dictionary/algebra.hpp"
#include "dictionary/kernels.hpp"

namespace dunlin::dictionary {

using Floats = MatrixOf<float>;

/// The overlapping square patches of an image. A patch is known by its top left pixel, and is a
/// row of n numbers: row after row, with the channels last.
struct PatchGrid {
  Shape image;
  std::size_t side = 8;

  Eigen::Index n() const { return static_cast<Eigen::Index>(side * side * image.channels); }
  std::size_t rows() const { return image.height - side + 1; }
  std::size_t columns() const { return image.width - side + 1; }
  std::size_t row_size() const { return image.width * image.channels; }

  /// Overlapping patches share their noise, which a dictionary learns if they are few for their
  /// length.
  double patches_per_number() const {
    return static_cast<double>(rows() * columns()) / static_cast<double>(n());
  }

  /// The rows of patches that cover some rows of pixels, and the rows of pixels that those cover.
  Range covering(Range pixels) const;
  Range reach(Range pixels) const;
};

/// Some rows of an image.
template <class T>
class BandOf {
 public:
  BandOf(const PatchGrid& grid, Range rows)
      : grid_(grid), rows_(rows), values_(rows.size * grid.row_size()) {}

  BandOf(const PatchGrid& grid, Range rows, const Image& image) : BandOf(grid, rows) {
    const std::uint16_t* from = image.values.data() + rows.first * grid.row_size();
    T* to = values_.data();
    const std::size_t size = values_.size();
#pragma omp simd
    for (std::size_t i = 0; i < size; ++i) to[i] = static_cast<T>(from[i]);
  }

  std::span<T> row(std::size_t y) {
    return std::span(values_).subspan((y - rows_.first) * grid_.row_size(), grid_.row_size());
  }
  Range rows() const { return rows_; }

  /// Copies the patch at (y, x).
  void cut(std::size_t y, std::size_t x, T* patch) const {
    const std::size_t run = grid_.side * grid_.image.channels;
    const std::size_t pitch = grid_.row_size();
    const T* corner = &values_[(y - rows_.first) * pitch + x * grid_.image.channels];
    for (std::size_t i = 0; i < grid_.side; ++i)
      std::copy_n(corner + i * pitch, run, patch + i * run);
  }

  /// The patches at some `columns` of row y.
  void cut(std::size_t y, Range columns, MatrixOf<T>& patches) const {
    patches.resize(static_cast<Eigen::Index>(columns.size), grid_.n());
    for (Eigen::Index i = 0; i < patches.rows(); ++i)
      cut(y, columns.first + i, patches.row(i).data());
  }

 private:
  PatchGrid grid_;
  Range rows_;
  std::vector<T> values_;
};

using Band = BandOf<float>;

/// Takes each channel's mean out of each patch, and returns the means.
Floats remove_means(Floats& patches, std::size_t channels);

/// Sets the estimates of the patches at some `columns` of row y, and how much each should count.
using PatchFilter =
    std::function<void(std::size_t y, Range columns, Floats& patches, Eigen::VectorXf& weights)>;

/// Gives `sink` each of some rows of pixels, as the weighted mean of the estimates that cover it.
void filter_rows(const PatchGrid& grid, Range pixels, const PatchFilter& filter,
                 const std::function<void(std::size_t y, std::span<const float>)>& sink);

/// c = ab
void multiply(const HostProduct& product, const Floats& a, const Floats& b, Floats& c);

void add_means(Floats& patches, const Floats& means);

}  // namespace dunlin::dictionary
