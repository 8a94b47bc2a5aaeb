#pragma once

#include <dunlin/graph/topology.hpp>

namespace dunlin {

Graph complete_graph(int agents);

/// Each edge is there with the given probability.
Topology erdos_renyi(int agents, double probability, Randomness randomness);

/// Each agent has `degree` neighbours, or so many sources and destinations.
Topology random_regular(int agents, double degree, Randomness randomness);

}  // namespace dunlin
