#pragma once

#include "io/hdf5_writer.hpp"

namespace dunlin {

/// Streams sparse samples into /x/data, /x/indices and /x/indptr, in bounded memory.
class CsrWriter {
 public:
  /// Values are stored as `type`.
  explicit CsrWriter(hdf5::Writer& file, hid_t type = H5T_NATIVE_DOUBLE);

  /// Adds a value to the current row. Columns count from 0.
  void add(std::uint32_t column, double value) {
    columns_.push_back(column);
    values_.push_back(value);
  }
  void end_row();

  /// Those that have ended.
  std::size_t rows() const { return indptr_.rows() + ends_.size() - 1; }

  /// Writes what is left, and the shape of /x. The columns may turn out to count from `first`.
  void finish(std::size_t features, std::uint32_t first = 0);

 private:
  void flush();

  hdf5::Writer& file_;
  hdf5::Array& data_;
  hdf5::Array& indices_;
  hdf5::Array& indptr_;
  std::vector<double> values_;
  std::vector<std::uint32_t> columns_;
  std::vector<std::uint64_t> ends_{0};
};

}  // namespace dunlin
