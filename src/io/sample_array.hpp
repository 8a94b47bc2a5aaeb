#pragma once

#include "io/csr_array.hpp"

#include <optional>

namespace dunlin {

/// The stored axes in our order: samples, then height, width and channels.
using Axes = std::vector<std::size_t>;

/// A file's samples, a row each and channels last, however they are stored.
class SampleArray {
 public:
  /// Refuses a shape that is not one of samples, or is past the limits.
  SampleArray(const hdf5::Reader& file, const std::string& name, Axes axes);

  const std::string& name() const { return name_; }
  const Axes& axes() const { return axes_; }
  const hdf5::Dimensions& dimensions() const { return dimensions_; }
  Shape shape() const;
  std::size_t rows() const { return dimensions_[0]; }
  std::size_t row_size() const { return shape().size(); }

  /// A native type that holds the values exactly.
  hid_t type() const { return sparse_ ? sparse_->type() : dense_->type(); }

  /// "float32", or "sparse float32 with 3378 values".
  std::string type_name() const;

  const std::optional<CsrArray>& sparse() const { return sparse_; }

  /// Of the values, unpacked.
  double bytes() const;

  /// The rows, in the pieces to read at once.
  std::vector<Range> blocks(Range rows) const;

  /// With their zeros, if they are sparse. `as` is `type()` or a floating type.
  void read(Range rows, hid_t as, void* out) const;

  /// In double, and sparse if they are.
  Samples read(Range rows) const;

 private:
  Range first_block(Range rest) const;
  bool is_in_order() const;
  void require_within_limits() const;

  std::string name_;
  Axes axes_;
  hdf5::Dimensions dimensions_;
  std::optional<PackedArray> dense_;
  std::optional<CsrArray> sparse_;
};

}  // namespace dunlin
