#pragma once

#include <dunlin/data/samples.hpp>

#include "io/packed_array.hpp"

namespace dunlin {

/// A sparse matrix in a group of data, indices and indptr, as SciPy, h5sparse and AnnData name
/// them.
class CsrArray {
 public:
  CsrArray(const hdf5::Reader& file, const std::string& name);

  const hdf5::Dimensions& dimensions() const { return dimensions_; }
  hid_t type() const { return data_.type(); }

  /// The number of values in these rows, or more if a column repeats.
  std::size_t stored(Range rows) const;

  /// In double. Columns are put in order, and the values of one that repeats are added up.
  Samples read(Range rows) const;

 private:
  std::vector<std::int64_t> starts(Range places) const;

  std::string name_;
  hdf5::Dimensions dimensions_;
  PackedArray data_;
  hdf5::Array indices_;
  hdf5::Array indptr_;
};

}  // namespace dunlin
