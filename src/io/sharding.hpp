#pragma once

#include <dunlin/io/dataset.hpp>

#include "io/files.hpp"

#include <span>

namespace dunlin {

/// Writes a folder of shard-*.h5, which appears only when all are whole. Rows keep their order and
/// type, and every shard gets the file's label names and dictionary.
void write_shards(const DataSource& source, std::span<const std::size_t> shard_of_row,
                  std::size_t shards, const Path& folder);

}  // namespace dunlin
