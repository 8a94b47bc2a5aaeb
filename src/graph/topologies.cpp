#include <dunlin/graph/topology.hpp>

#include "base/choice.hpp"
#include "graph/random_graphs.hpp"

#include <bit>
#include <cmath>

namespace dunlin {
namespace {

/// Agents numbered row by row. A path and a ring are lattices of one row.
Graph lattice(int rows, int columns, bool wraps) {
  return {rows * columns, [=](int agent) {
            const auto move = [&](int from, int by, int length) {
              return wraps ? (from + by + length) % length : std::clamp(from + by, 0, length - 1);
            };
            const int row = agent / columns;
            const int column = agent % columns;
            std::vector<int> neighbours;
            for (const int by : {-1, 1}) {
              neighbours.push_back(move(row, by, rows) * columns + column);
              neighbours.push_back(row * columns + move(column, by, columns));
            }
            return neighbours;
          }};
}

Graph squarest_lattice(int agents, bool wraps) {
  int rows = static_cast<int>(std::sqrt(agents));
  while (agents % rows != 0) --rows;
  return lattice(rows, agents / rows, wraps);
}

Graph star(int agents) {
  return {agents, [=](int agent) {
            return agent == 0 ? complete_graph(agents).sources(0) : std::vector{0};
          }};
}

std::vector<int> powers_of_two_below(int limit) {
  std::vector<int> powers;
  for (int power = 1; power < limit; power *= 2) powers.push_back(power);
  return powers;
}

Graph hypercube(int agents) {
  if (!std::has_single_bit(static_cast<unsigned>(agents))) {
    refuse("--topology hypercube needs a power of two of ranks, not {}", agents);
  }
  return {agents, [=](int agent) {
            std::vector<int> neighbours = powers_of_two_below(agents);
            for (int& bit : neighbours) bit ^= agent;
            return neighbours;
          }};
}

/// Each agent hears from those so many `places` back.
Graph circulant(int agents, const std::vector<int>& places) {
  const auto shifted = [=](int direction) {
    return [=](int agent) {
      std::vector<int> others = places;
      for (int& other : others) other = (agent + agents + direction * other) % agents;
      return others;
    };
  };
  return {agents, shifted(-1), shifted(1)};
}

Graph exponential(int agents) { return circulant(agents, powers_of_two_below(agents)); }

Topology one_peer(int agents) {
  const int period = std::max(1, static_cast<int>(powers_of_two_below(agents).size()));
  return {exponential(agents),
          [=](std::int64_t round) { return circulant(agents, {1 << round % period}); }, period,
          true};
}

Choices<std::function<Topology()>> topologies(std::string_view name, int agents,
                                              Randomness random) {
  return {
      {"ring", [=] { return lattice(1, agents, true); }},
      {"path", [=] { return lattice(1, agents, false); }},
      {"star", [=] { return star(agents); }},
      {"complete", [=] { return complete_graph(agents); }},
      {"grid", [=] { return squarest_lattice(agents, false); }},
      {"torus", [=] { return squarest_lattice(agents, true); }},
      {"hypercube", [=] { return hypercube(agents); }},
      {"exponential", [=] { return exponential(agents); }},
      {"one-peer", [=] { return one_peer(agents); }},
      {"erdos-renyi:P", [=] { return erdos_renyi(agents, argument_of("topology", name), random); }},
      {"regular:K", [=] { return random_regular(agents, argument_of("topology", name), random); }}};
}

bool is_regular(const Graph& graph) {
  const std::size_t degree = graph.sources(0).size();
  for (int agent = 0; agent < graph.agents(); ++agent) {
    if (graph.sources(agent).size() != degree) return false;
    if (graph.directed() && graph.destinations(agent).size() != degree) return false;
  }
  return true;
}

}  // namespace

Topology::Topology(const Graph& graph)
    : Topology(graph, [graph](std::int64_t /*round*/) { return graph; }, 1, is_regular(graph)) {}

Topology::Topology(Graph all_edges, std::function<Graph(std::int64_t)> of_round, int rounds,
                   bool equal_degrees)
    : support(std::move(all_edges)),
      at(std::move(of_round)),
      period(rounds),
      regular(equal_degrees) {}

bool is_topology_name(std::string_view name) {
  return find_choice(name, topologies(name, 1, {})).has_value();
}

Topology make_topology(std::string_view name, int agents, Randomness randomness) {
  const auto make = find_choice(name, topologies(name, agents, randomness));
  if (!make) {
    refuse("--topology cannot be '{}', and no file has that path; choose from {}", name,
           fmt::join(names_of(topologies(name, 1, {})), ", "));
  }
  Topology topology = (*make)();
  const bool varies = topology.period != 1 || lower_case(name) == "one-peer";
  if ((randomness.directed && !topology.at(0).directed()) || (randomness.time_varying && !varies)) {
    refuse("--directed and --time-varying are for erdos-renyi:P and regular:K, not for {}", name);
  }
  return topology;
}

}  // namespace dunlin
