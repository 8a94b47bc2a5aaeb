#pragma once

#include <dunlin/io/dataset.hpp>

#include "io/hdf5_reader.hpp"

#include <optional>

namespace dunlin {

/// The optional datasets of a data file.
inline constexpr const char* dictionary_dataset = "dictionary";
inline constexpr const char* label_names_dataset = "label_names";

/// One file of samples, whose layout has been checked.
struct DataFile {
  /// The path in `names` is not used.
  DataFile(const Path& path, const DataSource& names);

  std::vector<std::string> label_names() const;

  /// (atoms, features), if the file has one that a complete dictionary can be scored against.
  std::optional<hdf5::Array> dictionary() const;

  hdf5::Reader file;
  hdf5::Array x;
  std::optional<hdf5::Array> y;
  Shape shape;
};

bool is_shard(const Path& path);

/// The file itself, or a folder's shards in name order.
std::vector<Path> list_data_files(const Path& path);

/// The rows to hold at once when a file is streamed.
std::size_t rows_per_block(std::size_t row_bytes);

}  // namespace dunlin
