#pragma once

#include <dunlin/base/export.h>
#include <dunlin/graph/graph.hpp>

#include <cstdint>
#include <string_view>

namespace dunlin {

/// The graph of every round. All ranks get the same from the same arguments, without talking.
struct DUNLIN_API Topology {
  static constexpr int never_repeats = 0;

  /// A graph that stays.
  Topology(const Graph& graph);
  Topology(Graph all_edges, std::function<Graph(std::int64_t round)> of_round, int rounds,
           bool equal_degrees);

  Graph support;  ///< every edge of any round
  std::function<Graph(std::int64_t round)> at;
  int period;
  bool regular;  ///< whether in each round all in-degrees and out-degrees are one number
};

/// What only random graphs take.
struct Randomness {
  std::uint64_t seed = 0;
  bool directed = false;
  bool time_varying = false;
};

/// Whether `make_topology` knows the name, in any letter case.
DUNLIN_API bool is_topology_name(std::string_view name);

/// ring, path, star, complete, grid, torus, hypercube, exponential, one-peer, erdos-renyi:P or
/// regular:K. A fixed random graph is drawn again until it is connected.
DUNLIN_API Topology make_topology(std::string_view name, int agents, Randomness randomness = {});

}  // namespace dunlin
