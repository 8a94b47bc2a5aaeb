#pragma once

#include "io/data_file.hpp"
#include "io/hdf5_writer.hpp"

#include <span>

namespace dunlin {

/// The file that a row goes to. One beyond the last is none.
using RowPlaces = std::function<std::size_t(std::size_t row)>;

/// Streams the rows into /x and /y of their files. They keep their order and type, and every file
/// gets what describes them. If there is a `fill`, it has what replaces each feature's missing
/// cells. Returns whether the source has none, in samples or labels.
bool copy_rows(const DataFile& source, const RowPlaces& place, std::span<hdf5::Writer* const> files,
               std::span<const double> fill = {});

/// Writes a folder of shard-*.h5, which appears only when all are whole.
void write_shards(const DataSource& source, std::span<const std::size_t> shard_of_row,
                  std::size_t shards, const Path& folder);

}  // namespace dunlin
