#include "comm/shard_memory.hpp"

#include "base/fail.hpp"
#include "base/resources.hpp"

#include <algorithm>
#include <cmath>

namespace dunlin {

void require_shard_memory(const Communicator& comm, double bytes, std::string_view what) {
  constexpr double share_for_samples = 0.75;  // the model and the messages need the rest
  constexpr double little = 1e6;
  const Communicator node = comm.on_this_node();
  const double node_bytes = node.sum(bytes);
  const double node_room = std::max(node_memory() - node.sum(resident_bytes()), little);
  const double rank_room = std::max(memory_below_limit(), little);
  const double excess = std::max(node_bytes / node_room, bytes / rank_room);
  const double worst = comm.max(excess);
  if (worst <= 1) return;
  comm.together([&] {
    if (excess != worst) return;
    const double ranks = std::ceil(comm.size() * worst / share_for_samples);
    if (bytes / rank_room == worst) {
      refuse(
          "{} needs about {:.2f} GB of memory on a rank, and the rank's limit (ulimit) leaves "
          "{:.2f} GB; run on at least {} ranks",
          what, bytes / 1e9, rank_room / 1e9, ranks);
    }
    refuse(
        "{} needs about {:.1f} GB of memory on a node, which has {:.1f} GB to spare; run on at "
        "least {} ranks, with {} on each such node",
        what, node_bytes / 1e9, node_room / 1e9, ranks, node.size());
  });
}

}  // namespace dunlin
