#pragma once

#include "io/hdf5_reader.hpp"
#include "io/hdf5_writer.hpp"
#include "support/testing.hpp"

namespace dunlin::test {

/// A new folder, removed with its contents at the end.
class TemporaryFolder {
 public:
  TemporaryFolder();
  ~TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;

  const Path& path() const { return path_; }
  Path operator/(const Path& name) const { return path_ / name; }

 private:
  Path path_;
};

/// /x, stored as `type`, and /y unless there is none.
void write_data(const Path& path, const hdf5::Dimensions& shape, const Numbers& x, const Numbers& y,
                hid_t type = H5T_NATIVE_DOUBLE);

Numbers read_numbers(const Path& path, const std::string& name);

}  // namespace dunlin::test
