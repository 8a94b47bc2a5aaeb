#pragma once

#include <dunlin/graph/topology.hpp>

namespace dunlin {

/// An SVG of the agents by their ranks. A periodic topology shows all its edges, and a random one
/// those of its first round.
std::string graph_picture(const Topology& topology);

}  // namespace dunlin
