#pragma once

#include <dunlin/base/range.hpp>

#include "io/hdf5_handle.hpp"
#include "io/writeback.hpp"

#include <functional>
#include <string>
#include <vector>

namespace dunlin::hdf5 {

using Dimensions = std::vector<hsize_t>;

/// "(60000, 28, 28)"
std::string to_string(const Dimensions& dimensions);

Handle make_space(const Dimensions& dimensions, const hsize_t* largest = nullptr);

/// As NumPy would name it: "uint8", "float32".
std::string type_name(hid_t type);

/// The `count` strings of `type` that `read` puts into memory. None if the type is not text.
std::vector<std::string> strings_of(hid_t type, std::size_t count,
                                    const std::function<void(void*)>& read);

/// A dataset, read and written by rows: slices of its first dimension.
class Array {
 public:
  /// `name` is for messages, as in "/x of data.h5".
  Array(Handle dataset, std::string name, Writeback* writeback = nullptr);

  const std::string& name() const { return name_; }
  const Dimensions& dimensions() const { return dimensions_; }
  std::size_t rows() const { return dimensions_.empty() ? 1 : dimensions_[0]; }
  std::size_t row_size() const { return slice_size(0); }
  std::size_t slice_size(std::size_t axis) const;

  /// As it is stored. Reading and writing in this type copies the bytes.
  hid_t type() const { return type_; }
  std::size_t row_bytes() const { return row_size() * H5Tget_size(type_); }

  /// Integers, floats, enumerations such as h5py's booleans, and JLD2's booleans.
  bool is_numeric() const;
  bool is_text() const { return H5Tget_class(type_) == H5T_STRING; }

  /// The names of an enumeration of 0, 1, ..., and otherwise none.
  std::vector<std::string> enumerators() const;

  /// What the cells that were never written hold.
  double fill_value() const;

  /// Slices of another axis come in the stored order too.
  void read(Range rows, hid_t as, void* out, std::size_t axis = 0) const;
  void write(Range rows, hid_t as, const void* values) const;

  /// Adds rows to a growing dataset.
  void append(std::size_t rows, hid_t as, const void* values);

  template <class T>
  std::vector<T> read_all() const {
    std::vector<T> values(rows() * row_size());
    read({0, rows()}, native_type<T>(), values.data());
    return values;
  }

  /// Empty unless it holds text.
  std::vector<std::string> read_strings(Range rows, std::size_t axis = 0) const;
  std::vector<std::string> read_strings() const { return read_strings({0, rows()}); }

 private:
  /// The rows in memory and in the file.
  std::pair<Handle, Handle> select(Range rows, std::size_t axis = 0) const;

  Handle dataset_;
  std::string name_;
  Writeback* writeback_;
  Handle type_;
  Dimensions dimensions_;
};

}  // namespace dunlin::hdf5
