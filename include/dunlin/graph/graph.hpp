#pragma once

#include <dunlin/base/export.h>

#include <functional>
#include <string>
#include <vector>

namespace dunlin {

/// A graph, given as a rule, so that an agent need not hold more than its own edges.
class DUNLIN_API Graph {
 public:
  /// Lists an agent's neighbours. It may repeat one, or name the agent itself.
  using Rule = std::function<std::vector<int>(int agent)>;

  Graph(int agents, Rule neighbours);
  Graph(int agents, Rule sources, Rule destinations);

  /// From each agent's destinations. An undirected graph may list an edge at one end only.
  static Graph of_lists(std::vector<std::vector<int>> destinations, bool directed);

  int agents() const { return agents_; }
  bool directed() const { return static_cast<bool>(destinations_); }

  /// The agents that send to this one, and those that it sends to: in ascending order, each once,
  /// without the agent itself.
  std::vector<int> sources(int agent) const;
  std::vector<int> destinations(int agent) const;

  /// Two agents of which the first cannot reach the second, or nothing in a connected graph.
  std::vector<int> gap() const;
  bool connected() const { return gap().empty(); }

 private:
  int agents_;
  Rule sources_;
  Rule destinations_;
};

/// The fewest edges from `agent` to each agent, or −1. `backwards` goes against the arrows.
DUNLIN_API std::vector<int> distances(const Graph& graph, int agent, bool backwards = false);

}  // namespace dunlin
