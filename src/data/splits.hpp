#pragma once

#include <cstdint>
#include <span>
#include <vector>

// Ways to split rows into shards. Each gives the shard of every row, and leaves no shard empty.

namespace dunlin {

/// At random, into shards whose sizes differ by at most one.
std::vector<std::size_t> split_iid(std::size_t rows, std::size_t shards, std::uint64_t seed);

/// In the order of the targets, into shards whose sizes differ by at most one.
std::vector<std::size_t> split_sorted(std::span<const double> targets, std::size_t shards);

/// Each class is shared out in proportions from a symmetric Dirichlet distribution. The smaller
/// `alpha` is, the fewer shards get most of a class.
std::vector<std::size_t> split_dirichlet(std::span<const double> labels, std::size_t shards,
                                         double alpha, std::uint64_t seed);

}  // namespace dunlin
