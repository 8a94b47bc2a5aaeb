#pragma once

#include <dunlin/graph/graph.hpp>

#include <complex>

namespace dunlin {

using Point = std::complex<double>;

/// Places for a picture of the graph, in the unit disc: a circle if the agents form a ring in their
/// order, and otherwise such that distances in the plane follow those in the graph.
std::vector<Point> lay_out_graph(const Graph& graph);

}  // namespace dunlin
