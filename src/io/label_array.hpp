#pragma once

#include "io/sample_array.hpp"

#include <optional>
#include <span>

namespace dunlin {

/// The axis along which an array of these dimensions could label so many samples.
std::optional<std::size_t> label_axis(const hdf5::Dimensions& dimensions, std::size_t samples,
                                      bool prefer_last = false);

/// A label or value for each sample, stored as a row or a column of numbers or text, as one-hot
/// vectors, or as AnnData's categories. A missing one reads as NaN.
class LabelArray {
 public:
  LabelArray(const hdf5::Reader& file, const std::string& name, const SampleArray& samples);

  const std::string& name() const { return name_; }
  std::size_t rows() const { return rows_; }

  /// A native type that holds the labels exactly.
  hid_t type() const;

  /// What the labels 0, 1, ... stand for, if the array says so. Text is numbered in sorted order.
  const std::vector<std::string>& names() const { return names_; }
  bool is_text() const { return text_.has_value(); }

  /// All rows, in the pieces to read at once.
  std::vector<Range> blocks() const;

  std::vector<double> read(Range rows) const;

 private:
  std::vector<double> read_text(Range rows) const;
  std::vector<double> decode_one_hot(Range rows, std::span<const double> values) const;
  void collect_names();
  [[noreturn]] void refuse_shape(const std::string& remark = {}) const;

  std::string name_;
  std::size_t rows_;
  hdf5::Dimensions dimensions_;
  std::size_t axis_ = 0;
  std::size_t width_ = 1;
  bool categorical_ = false;
  std::optional<PackedArray> numbers_;
  std::optional<hdf5::Array> text_;
  std::vector<std::string> names_;
};

}  // namespace dunlin
