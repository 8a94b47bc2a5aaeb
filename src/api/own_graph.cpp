#include "api/own_graph.hpp"

#include "base/fail.hpp"

#include <algorithm>

namespace dunlin {
namespace {

Graph gather_graph(const Communicator& comm, std::vector<int> own, bool directed) {
  // MPI_Cart_shift gives this at the edge of a grid.
  std::erase(own, MPI_PROC_NULL);
  std::vector<double> pairs;
  for (const int other : own) pairs.insert(pairs.end(), {1.0 * comm.rank(), 1.0 * other});
  pairs = comm.concatenate(pairs);
  std::vector<std::vector<int>> lists(comm.size());
  for (std::size_t i = 0; i < pairs.size(); i += 2) {
    lists[static_cast<int>(pairs[i])].push_back(static_cast<int>(pairs[i + 1]));
  }
  return Graph::of_lists(std::move(lists), directed);
}

/// Each of this agent's edges must be known at its other end, and to the graph of all edges.
void check_edges(const Graph& graph, const Graph& support, const Communicator& comm) {
  if (graph.agents() != comm.size())
    refuse("your topology has {} agents, and there are {} ranks", graph.agents(), comm.size());
  const int agent = comm.rank();
  const auto require_edge = [&](int from, int to) {
    for (const Graph* each : {&graph, &support}) {
      if (std::ranges::binary_search(each->destinations(from), to) &&
          std::ranges::binary_search(each->sources(to), from))
        continue;
      refuse("your topology must list the edge from {} to {} at both ends, and among all edges",
             from, to);
    }
  };
  for (const int from : graph.sources(agent)) require_edge(from, agent);
  for (const int to : graph.destinations(agent)) require_edge(agent, to);
}

Topology checked_topology(const Communicator& comm, const AgentOptions& options) {
  std::optional<Topology> topology;
  comm.together([&] {
    const Graph& support = topology.emplace(options.own_topology(comm.size())).support;
    // A rank whose rule failed during a run would not know whom to tell.
    if (topology->period < 1) refuse("your own topology must repeat after some number of rounds");
    check_edges(support, support, comm);
    for (int round = 0; round < topology->period; ++round) {
      check_edges(topology->at(round), support, comm);
    }
  });
  return *std::move(topology);
}

}  // namespace

GraphChoice own_graph(const Communicator& comm, const AgentOptions& options) {
  if (options.neighbours && options.own_topology)
    refuse("give neighbours or own_topology, not both");
  if (options.time_varying)
    refuse("--time-varying is for erdos-renyi:P and regular:K, not for your own graph");
  const Topology topology = options.neighbours
                                ? gather_graph(comm, *options.neighbours, options.directed)
                                : checked_topology(comm, options);
  std::optional<GraphChoice> graph;
  comm.together([&] {
    if (const std::vector<int> gap = topology.support.gap(); !gap.empty())
      refuse("your graph is not connected: no path leads from rank {} to rank {}", gap[0], gap[1]);
    graph = {{topology, options.weights}};
    graph->checksum = "a graph with " + checksum_of(graph->schedule);
  });
  comm.require_same({fmt::format("a period of {}", topology.period), graph->checksum});
  return *std::move(graph);
}

}  // namespace dunlin
