#pragma once

#include "io/files.hpp"
#include "io/hdf5_array.hpp"

#include <deque>
#include <memory>
#include <span>

namespace dunlin::hdf5 {

/// A new file, which appears under its name only once `commit` has succeeded.
class Writer {
 public:
  /// A `scratch` file is only read back and removed, and so need never reach the disk.
  explicit Writer(const Path& path, bool scratch = false);

  const Path& target() const { return draft_.target(); }

  /// A name such as "x/data" makes its group too.
  const Array& create(const std::string& name, hid_t type, const Dimensions& dimensions);

  /// A dataset of no rows yet, each of the dimensions `row`.
  Array& create_growing(const std::string& name, hid_t type, const Dimensions& row = {});

  /// A dataset whose values stay in another file, from the byte `start` on.
  void link(const std::string& name, hid_t type, const Dimensions& dimensions, const Path& file,
            std::size_t start);

  /// A virtual dataset, whose values are those of this file's list `source`, from `first` on.
  void alias(const std::string& name, const Dimensions& dimensions, const std::string& source,
             hsize_t first);

  void write_attribute(const std::string& owner, const std::string& name,
                       std::span<const std::uint64_t> values);

  /// A whole dataset, stored as `type`.
  void write(const std::string& name, std::span<const double> values, const Dimensions& dimensions,
             hid_t type = H5T_NATIVE_DOUBLE);

  /// Lists. An empty one is left out.
  void write_list(const std::string& name, std::span<const double> values,
                  hid_t type = H5T_NATIVE_DOUBLE);
  void write_list(const std::string& name, std::span<const std::string> strings);

  /// Leaves the file under its temporary name.
  Draft& close();
  void commit() { close().commit(); }

 private:
  Attempt attempt() const { return {Status::failed, "cannot write " + draft_.target().string()}; }
  Array& add(const std::string& name, hid_t type, hid_t space, hid_t creation, hid_t access);

  Draft draft_;
  Handle file_;
  std::unique_ptr<Writeback> writeback_;
  std::deque<Array> arrays_;
};

}  // namespace dunlin::hdf5
