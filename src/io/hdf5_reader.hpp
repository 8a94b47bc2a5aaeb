#pragma once

#include "io/files.hpp"
#include "io/hdf5_attributes.hpp"

namespace dunlin::hdf5 {

/// The name of an NPY file's one array, and the mark of an array in Fortran's order.
inline constexpr const char* unnamed_array = "(array)";
inline constexpr const char* fortran_attribute = "dunlin_fortran_order";

/// "/x of data.h5", for messages.
std::string title_of(const std::string& name, const Path& file);

/// How the writer saw an array's axes.
enum class Order {
  rows,     ///< as they are stored
  fortran,  ///< reversed, and still with the samples first, as in NumPy
  columns   ///< reversed, as in MATLAB and Julia
};

/// A file that a user gave us. Every refusal names it.
class Reader {
 public:
  explicit Reader(const Path& path) : Reader(path, path) {}

  /// For a file that stands in for `shown`.
  Reader(Path path, Path shown);

  /// Whether it has such a dataset.
  bool has(const std::string& name) const;

  /// Whether it has such a dataset, and that is more than the coordinates of one of NetCDF's axes.
  bool has_array(const std::string& name) const;

  /// Whether it has such a group, of a sparse matrix.
  bool is_sparse(const std::string& name) const;

  /// Whether Dunlin has written it.
  bool is_ours() const;

  /// Refuses a dataset that is missing, or that HDF5 would silently read as zeros. It is quick to
  /// read in slices of `axis`.
  Array open(const std::string& name, std::size_t axis = 0) const;

  Attributes attributes(const std::string& name) const;
  Order order(const std::string& name) const;
  std::string title(const std::string& name) const { return title_of(name, shown_); }

  /// Of a dataset, as stored, or of a sparse matrix.
  Dimensions dimensions(const std::string& name) const;

  /// The absolute names of its datasets and sparse matrices, without the formats' own bookkeeping.
  std::vector<std::string> arrays() const;

  /// Those, with their shapes, for messages.
  std::string contents() const;

 private:
  Handle dataset(const std::string& name) const;

  /// All of it, or else some. `depth` counts the virtual datasets that led here.
  void require_written(hid_t data, const std::string& name, bool whole = true, int depth = 0) const;
  void require_sources(hid_t layout, const std::string& name, int depth) const;

  Path path_;
  Path shown_;
  Handle file_;
};

}  // namespace dunlin::hdf5
