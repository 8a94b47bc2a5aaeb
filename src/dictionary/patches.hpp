#pragma once

#include <dunlin/data/image.hpp>

#include "dictionary/algebra.hpp"
#include "dictionary/kernels.hpp"

namespace dunlin::dictionary {

using Floats = Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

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
class Band {
 public:
  Band(const PatchGrid& grid, Range rows)
      : grid_(grid), rows_(rows), values_(rows.size * grid.row_size()) {}

  Band(const PatchGrid& grid, Range rows, const Image& image) : Band(grid, rows) {
    std::copy_n(image.values.data() + rows.first * grid.row_size(), values_.size(),
                values_.begin());
  }

  std::span<float> row(std::size_t y) {
    return std::span(values_).subspan((y - rows_.first) * grid_.row_size(), grid_.row_size());
  }
  Range rows() const { return rows_; }

  /// Copies the patch at (y, x).
  void cut(std::size_t y, std::size_t x, float* patch) const;

  /// The patches at some `columns` of row y.
  void cut(std::size_t y, Range columns, Floats& patches) const;

 private:
  PatchGrid grid_;
  Range rows_;
  std::vector<float> values_;
};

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
