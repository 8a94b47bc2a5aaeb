#include <dunlin/graph/graph.hpp>

#include "base/choice.hpp"
#include "base/random.hpp"

#include <bit>
#include <numeric>

namespace dunlin {
namespace {

std::vector<int> everyone(int agents) {
  std::vector<int> all(agents);
  std::iota(all.begin(), all.end(), 0);
  return all;
}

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
  return {agents, [=](int agent) { return agent == 0 ? everyone(agents) : std::vector{0}; }};
}

Graph complete(int agents) {
  return {agents, [=](int /*agent*/) { return everyone(agents); }};
}

Graph hypercube(int agents) {
  if (!std::has_single_bit(static_cast<unsigned>(agents))) {
    refuse("--topology hypercube needs a power of two of ranks, not {}", agents);
  }
  return {agents, [=](int agent) {
            std::vector<int> neighbours;
            for (int bit = 1; bit < agents; bit *= 2) neighbours.push_back(agent ^ bit);
            return neighbours;
          }};
}

Graph erdos_renyi(int agents, double probability, std::uint64_t seed) {
  if (!(probability > 0 && probability <= 1)) {
    refuse("--topology erdos-renyi:P needs 0 < P <= 1, not {}", probability);
  }
  constexpr std::uint64_t most_draws = 10'000;
  for (std::uint64_t draw = 0; draw < most_draws; ++draw) {
    const std::uint64_t key = Random(seed, Stream::graph, 0, draw).bits();
    Graph graph(agents, [=](int agent) {
      std::vector<int> neighbours = everyone(agents);
      std::erase_if(neighbours, [&](int other) {
        const auto [low, high] = std::minmax(agent, other);
        return Random(key, Stream::graph, low, high).uniform() >= probability;
      });
      return neighbours;
    });
    // Most disconnected draws have a lone agent, which is far quicker to find.
    int agent = 0;
    while (agent < agents && !graph.neighbours(agent).empty()) ++agent;
    if (agents == 1 || (agent == agents && graph.connected())) return graph;
  }
  refuse("erdos-renyi:{} on {} agents is not connected in any of {} draws; P = {:.2g} would be",
         probability, agents, most_draws, 2 * std::log(agents) / agents);
}

}  // namespace

Graph make_topology(std::string_view name, int agents, std::uint64_t seed) {
  return choose<std::function<Graph()>>(
      "topology", name,
      {{"ring", [&] { return lattice(1, agents, true); }},
       {"path", [&] { return lattice(1, agents, false); }},
       {"star", [&] { return star(agents); }},
       {"complete", [&] { return complete(agents); }},
       {"grid", [&] { return squarest_lattice(agents, false); }},
       {"torus", [&] { return squarest_lattice(agents, true); }},
       {"hypercube", [&] { return hypercube(agents); }},
       {"erdos-renyi:P",
        [&] { return erdos_renyi(agents, argument_of("topology", name), seed); }}})();
}

}  // namespace dunlin
