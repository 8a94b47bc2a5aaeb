#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace dunlin {

/// What an NPY file says of its array.
struct NpyHeader {
  char kind = 0;  ///< NumPy's letter: b, i, u, f, S, U, O for objects, V for records, ...
  std::size_t item_bytes = 0;
  bool big_endian = false;
  bool fortran_order = false;
  std::vector<std::uint64_t> shape;
};

/// Parses a header's Python dictionary, such as
/// `{'descr': '<f8', 'fortran_order': False, 'shape': (3, 4), }`. Refusals name `file`.
NpyHeader parse_npy_header(std::string_view text, const std::string& file);

}  // namespace dunlin
