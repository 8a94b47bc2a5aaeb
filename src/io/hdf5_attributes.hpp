#pragma once

#include "io/hdf5_array.hpp"

namespace dunlin::hdf5 {

/// Those of a dataset or a group. One that is absent, or of another kind, reads as empty.
class Attributes {
 public:
  explicit Attributes(Handle owner) : owner_(std::move(owner)) {}

  bool has(const char* name) const { return open(name) >= 0; }
  std::vector<double> numbers(const char* name) const;
  std::string text(const char* name) const;

 private:
  Handle open(const char* name) const;

  Handle owner_;
};

}  // namespace dunlin::hdf5
