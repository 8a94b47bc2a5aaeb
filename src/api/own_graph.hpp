#pragma once

#include "api/graph_choice.hpp"

namespace dunlin {

/// Collective. The graph of the options' `neighbours` or `own_topology`. It refuses one on which
/// an exchange would never end.
GraphChoice own_graph(const Communicator& comm, const AgentOptions& options);

}  // namespace dunlin
