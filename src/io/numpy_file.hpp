#pragma once

#include "io/hdf5_reader.hpp"
#include "io/hdf5_writer.hpp"

#include <fstream>

namespace dunlin {

struct NpyHeader;

inline constexpr std::string_view npy_magic = "\x93NUMPY";

/// An NPY or NPZ file, seen as HDF5: a temporary file whose datasets point to the arrays' bytes.
/// Those of a plain NPY file stay where they are, and the others are unpacked.
class NumpyFile {
 public:
  /// The temporary files lie beside `scratch`, and are named after it.
  NumpyFile(Path path, const Path& scratch);

  /// It must not outlive this.
  hdf5::Reader reader() const { return {view_path_, path_}; }

 private:
  using Read = std::function<std::size_t(std::span<char>)>;

  void add_members();
  void add(const Read& read, const std::string& name, bool in_place);

  /// Returns the bytes that it has found, and stops soon after the `bytes` that it expects.
  std::size_t unpack(const Read& read, const NpyHeader& header, std::size_t bytes);

  Path path_;
  Draft unpacked_;
  std::ofstream unpacked_stream_;
  hdf5::Writer view_;
  Path view_path_;
};

}  // namespace dunlin
