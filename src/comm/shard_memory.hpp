#pragma once

#include <dunlin/comm/communicator.hpp>

#include <string_view>

namespace dunlin {

/// Collective. Refuses `what`, of which this rank is about to hold `bytes`, if it does not fit some
/// rank or node. The message names the number of ranks that would hold it.
void require_shard_memory(const Communicator& comm, double bytes, std::string_view what);

}  // namespace dunlin
