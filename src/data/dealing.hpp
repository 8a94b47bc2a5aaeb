#pragma once

#include <dunlin/base/range.hpp>

#include <vector>

namespace dunlin {

/// One of `of` equal claims on a set of rows.
struct Share {
  std::size_t index = 0;
  std::size_t of = 1;
};

/// A share's rows, in ascending blocks. Sizes differ by at most one between shares. The blocks are
/// short enough to spread sorted labels evenly, and long enough to read quickly.
std::vector<Range> deal_rows(std::size_t rows, Share share);

/// A shard, and the share of it that an agent takes.
struct Hand {
  std::size_t shard = 0;
  Share share;
};

/// Shard j goes to agent j mod d. With more agents than shards, agent i shares shard i mod s.
std::vector<Hand> deal_shards(std::size_t shards, Share agent);

}  // namespace dunlin
