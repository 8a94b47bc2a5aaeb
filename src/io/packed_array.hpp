#pragma once

#include "io/hdf5_reader.hpp"

namespace dunlin {

/// A dataset's numbers as its writer meant them. NetCDF's packing is undone, and cells that it
/// marks as missing become NaN. Booleans and enumerations become integers, and float16 becomes
/// float32.
class PackedArray {
 public:
  /// Refuses a dataset of anything but numbers. It is read in slices of `axis`.
  PackedArray(const hdf5::Reader& file, const std::string& name, std::size_t axis = 0);

  const hdf5::Array& stored() const { return stored_; }

  /// A native type that holds the numbers exactly.
  hid_t type() const { return type_; }

  /// `as` is `type()` or a floating type.
  void read(Range slices, hid_t as, void* out) const;

 private:
  bool is_packed() const { return scale_ != 1 || offset_ != 0 || wrap_ != 0 || !missing_.empty(); }
  hdf5::Handle exact_type() const;

  hdf5::Array stored_;
  std::size_t axis_;
  double scale_ = 1;
  double offset_ = 0;
  double wrap_ = 0;  ///< what makes a negative number the unsigned one of the same bits
  std::vector<double> missing_;
  hdf5::Handle type_;
};

}  // namespace dunlin
