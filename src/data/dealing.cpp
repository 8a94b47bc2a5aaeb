#include "data/dealing.hpp"

#include "base/random.hpp"

#include <algorithm>

namespace dunlin {

std::vector<Range> deal_rows(std::size_t rows, Share share) {
  if (share.of == 1) return {{0, rows}};
  constexpr std::size_t rounds = 1024;
  const std::size_t round_size = share.of * std::max<std::size_t>(1, rows / share.of / rounds);
  std::vector<Range> blocks;
  for (std::size_t first = 0; first < rows; first += round_size) {
    // Each round starts at another agent, so that periodic labels spread too.
    const std::size_t start = Random(0, Stream::dealing, 0, first).below(share.of);
    const Range round = Range{0, rows}.piece(first, round_size);
    const Range block = round.part((start + share.index) % share.of, share.of);
    if (block.size > 0) blocks.push_back(block);
  }
  return blocks;
}

std::vector<Hand> deal_shards(std::size_t shards, Share agent) {
  std::vector<Hand> hands;
  for (std::size_t shard = agent.index % shards; shard < shards; shard += agent.of) {
    const std::size_t sharers = shards < agent.of ? ceil_div(agent.of - shard, shards) : 1;
    hands.push_back({shard, {agent.index / shards, sharers}});
  }
  return hands;
}

}  // namespace dunlin
