#pragma once

#include <dunlin/io/dataset.hpp>

#include "io/files.hpp"

#include <span>

namespace dunlin {

/// The shard of each row: a random split into shards whose sizes differ by at most one.
std::vector<std::size_t> split_iid(std::size_t rows, std::size_t shards, std::uint64_t seed);

/// Writes a folder of shard-*.h5, which appears only when all are whole. Rows keep their order and
/// type, and every shard gets the file's label names and dictionary.
void write_shards(const DataSource& source, std::span<const std::size_t> shard_of_row,
                  std::size_t shards, const Path& folder);

}  // namespace dunlin
