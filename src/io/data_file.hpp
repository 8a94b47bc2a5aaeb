#pragma once

#include <dunlin/io/dataset.hpp>

#include "io/label_array.hpp"
#include "io/sample_array.hpp"

#include <optional>

namespace dunlin {

/// The optional datasets of a data file.
inline constexpr const char* dictionary_dataset = "dictionary";
inline constexpr const char* label_names_dataset = "label_names";

/// One file of samples, whose layout has been checked.
struct DataFile {
  /// The path in `names` is not used.
  DataFile(const Path& path, const DataSource& names);

  /// The labels are in `label_file`, if there is one.
  DataFile(hdf5::Reader source, const hdf5::Reader* label_file, const DataSource& names,
           bool transpose);

  std::vector<std::string> label_names() const;

  /// (atoms, features), if the file has one that a complete dictionary can be scored against.
  std::optional<hdf5::Array> dictionary() const;

  hdf5::Reader file;
  std::string x_dataset;  ///< the one asked for, or found in its place
  SampleArray x;
  std::optional<LabelArray> y;
  Shape shape;
};

/// `names`, without y if that is the default and the file has no labels.
DataSource with_labels_if_any(DataSource names, const hdf5::Reader& file);

bool is_shard(const Path& path);

/// The file itself, or a folder's shards in name order.
std::vector<Path> list_data_files(const Path& path);

/// Refuses a NaN or an infinity in `values`, which are the rows of `name` from `first` on.
template <class T>
void require_finite(const std::string& name, std::span<const T> values, std::size_t first,
                    std::size_t row_size = 1);

/// Reads rows with their zeros, and refuses a NaN or an infinity.
template <class T>
void read_finite(const SampleArray& x, Range rows, T* out) {
  x.read(rows, hdf5::native_type<T>(), out);
  require_finite<T>(x.name(), {out, rows.size * x.row_size()}, rows.first, x.row_size());
}

/// The same in double, and sparse if they are.
Samples read_finite(const SampleArray& x, Range rows);

}  // namespace dunlin
