#pragma once

#include "io/files.hpp"
#include "io/hdf5_array.hpp"

namespace dunlin::hdf5 {

/// A file that a user gave us. Every refusal names it.
class Reader {
 public:
  explicit Reader(Path path);

  bool has(const std::string& name) const;

  /// Refuses a dataset that is missing, or that HDF5 would silently read as zeros.
  Array open(const std::string& name) const;

 private:
  std::string contents() const;

  Path path_;
  Handle file_;
};

}  // namespace dunlin::hdf5
