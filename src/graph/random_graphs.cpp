#include "graph/random_graphs.hpp"

#include "base/fail.hpp"
#include "base/random.hpp"

#include <algorithm>
#include <numeric>
#include <optional>
#include <unordered_set>

namespace dunlin {
namespace {

constexpr std::int64_t most_draws = 10'000;

using Draw = std::function<Graph(std::int64_t)>;

std::vector<int> everyone(int agents) {
  std::vector<int> all(agents);
  std::ranges::iota(all, 0);
  return all;
}

Graph draw_erdos_renyi(int agents, double probability, bool directed, std::uint64_t key) {
  const auto rule = [=](bool inwards) {
    return [=](int agent) {
      std::vector<int> others = everyone(agents);
      std::erase_if(others, [&](int other) {
        const bool other_first = directed ? inwards : other < agent;
        Random edge(key, Stream::graph, other_first ? other : agent, other_first ? agent : other);
        return edge.uniform() >= probability;
      });
      return others;
    };
  };
  return {agents, rule(true), directed ? rule(false) : Graph::Rule()};
}

/// A circulant graph on shuffled agents, stirred by swapping the ends of random pairs of edges.
/// That keeps every degree, and unlike pairing at random it cannot get stuck.
Graph draw_regular(int agents, int degree, bool directed, Random random) {
  constexpr std::size_t swaps_per_edge = 10;
  std::vector<std::size_t> order(agents);
  std::ranges::iota(order, 0);
  random.shuffle(order);
  const auto key = [&](std::size_t from, std::size_t to) {
    return directed || from < to ? from * agents + to : to * agents + from;
  };
  std::vector<std::pair<std::size_t, std::size_t>> edges;
  std::unordered_set<std::size_t> present;
  for (int i = 0; i < agents; ++i) {
    for (int by = 1; by <= (directed ? degree : (degree + 1) / 2); ++by) {
      const bool across = !directed && 2 * by > degree;
      const std::size_t to = order[(i + (across ? agents / 2 : by)) % agents];
      if (present.insert(key(order[i], to)).second) edges.emplace_back(order[i], to);
    }
  }
  for (std::size_t swap = 0; swap < swaps_per_edge * edges.size(); ++swap) {
    auto& [a, b] = edges[random.below(edges.size())];
    auto& [c, d] = edges[random.below(edges.size())];
    if (!directed && random.below(2) == 0) std::swap(c, d);
    if (a == d || c == b || present.contains(key(a, d)) || present.contains(key(c, b))) continue;
    present.erase(key(a, b));
    present.erase(key(c, d));
    std::swap(b, d);
    present.insert({key(a, b), key(c, d)});
  }
  std::vector<std::vector<int>> lists(agents);
  for (const auto& [from, to] : edges) lists[from].push_back(static_cast<int>(to));
  return Graph::of_lists(std::move(lists), directed);
}

/// Most draws that are not connected have a lone agent, which is far quicker to find.
bool has_lone_agent(const Graph& graph) {
  for (int agent = 0; agent < graph.agents(); ++agent) {
    if (graph.sources(agent).empty()) return graph.agents() > 1;
  }
  return false;
}

std::optional<Topology> from_draws(int agents, const Draw& draw, bool time_varying, bool regular) {
  if (time_varying) return Topology(complete_graph(agents), draw, Topology::never_repeats, regular);
  const std::int64_t draws = std::min<std::int64_t>(most_draws, 10'000'000 / agents);
  for (std::int64_t attempt = 0; attempt < draws; ++attempt) {
    Graph graph = draw(attempt);
    if (!has_lone_agent(graph) && graph.connected()) return graph;
  }
  return std::nullopt;
}

}  // namespace

Graph complete_graph(int agents) {
  return {agents, [=](int /*agent*/) { return everyone(agents); }};
}

Topology erdos_renyi(int agents, double probability, Randomness randomness) {
  constexpr double least_probability = 1e-5;
  if (!(probability >= least_probability && probability <= 1)) {
    refuse("--topology erdos-renyi:P needs {} <= P <= 1, not {}", least_probability, probability);
  }
  const Draw draw = [=](std::int64_t index) {
    return draw_erdos_renyi(agents, probability, randomness.directed,
                            Random(randomness.seed, Stream::graph, 0, index).bits());
  };
  if (auto topology = from_draws(agents, draw, randomness.time_varying, false)) return *topology;
  refuse("erdos-renyi:{} on {} agents is not connected in any draw; P = {:.2g} would be",
         probability, agents, 2 * std::log(agents) / agents);
}

Topology random_regular(int agents, double degree, Randomness randomness) {
  if (!(degree >= 1 && degree < agents && degree == std::floor(degree))) {
    refuse("--topology regular:K needs a whole K from 1 to one less than the {} agents, not {}",
           agents, degree);
  }
  const auto k = static_cast<int>(degree);
  if (!randomness.directed && k % 2 == 1 && agents % 2 == 1) {
    refuse("no graph of {} agents has {} neighbours for each; K or the ranks must be even", agents,
           k);
  }
  const Draw draw = [=](std::int64_t index) {
    return draw_regular(agents, k, randomness.directed,
                        {randomness.seed, Stream::graph, 1, static_cast<std::uint64_t>(index)});
  };
  const bool can_connect = k > 1 || agents == 2 || randomness.directed || randomness.time_varying;
  if (can_connect) {
    if (auto topology = from_draws(agents, draw, randomness.time_varying, true)) return *topology;
  }
  refuse("regular:{} on {} agents is not connected in any draw; regular:{} would be", k, agents,
         k + 1);
}

}  // namespace dunlin
