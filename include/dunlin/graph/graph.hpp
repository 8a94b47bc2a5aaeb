#pragma once

#include <cstdint>
#include <functional>
#include <string_view>
#include <vector>

namespace dunlin {

/// An undirected graph, given as a rule, so that an agent need not hold more than its own edges.
class Graph {
 public:
  /// Lists an agent's neighbours. It may repeat one, or name the agent itself.
  using Rule = std::function<std::vector<int>(int agent)>;

  Graph(int agents, Rule rule);

  int agents() const { return agents_; }

  /// In ascending order, each once, without the agent itself.
  std::vector<int> neighbours(int agent) const;

  bool connected() const;

 private:
  int agents_;
  Rule rule_;
};

/// ring, path, star, complete, grid, torus, hypercube or erdos-renyi:P. Every rank gets the same
/// connected graph from the same arguments.
Graph make_topology(std::string_view name, int agents, std::uint64_t seed = 0);

}  // namespace dunlin
