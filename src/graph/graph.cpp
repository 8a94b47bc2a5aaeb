#include <dunlin/graph/graph.hpp>

#include "base/fail.hpp"

#include <algorithm>
#include <memory>
#include <utility>

namespace dunlin {
namespace {

void require_agents(const std::vector<int>& others, int agent, int agents) {
  for (const int other : others) {
    if (other >= 0 && other < agents) continue;
    refuse("agent {} has the neighbour {}, and the agents are 0 to {}", agent, other, agents - 1);
  }
}

std::vector<int> tidied(std::vector<int> others, int agent, int agents) {
  require_agents(others, agent, agents);
  std::erase(others, agent);
  if (!std::is_sorted(others.begin(), others.end())) std::sort(others.begin(), others.end());
  others.erase(std::unique(others.begin(), others.end()), others.end());
  return others;
}

Graph::Rule rule_of(std::vector<std::vector<int>> lists) {
  const auto agents = static_cast<int>(lists.size());
  for (int i = 0; i < agents; ++i) lists[i] = tidied(std::move(lists[i]), i, agents);
  const auto shared = std::make_shared<const std::vector<std::vector<int>>>(std::move(lists));
  return [shared](int agent) { return (*shared)[agent]; };
}

}  // namespace

Graph::Graph(int agents, Rule neighbours) : Graph(agents, std::move(neighbours), {}) {}

Graph::Graph(int agents, Rule sources, Rule destinations)
    : agents_(agents), sources_(std::move(sources)), destinations_(std::move(destinations)) {}

Graph Graph::of_lists(std::vector<std::vector<int>> destinations, bool directed) {
  const auto agents = static_cast<int>(destinations.size());
  auto sources = directed ? std::vector<std::vector<int>>(agents) : destinations;
  for (int from = 0; from < agents; ++from) {
    require_agents(destinations[from], from, agents);
    for (const int to : destinations[from]) sources[to].push_back(from);
  }
  return {agents, rule_of(std::move(sources)),
          directed ? rule_of(std::move(destinations)) : Rule()};
}

std::vector<int> Graph::sources(int agent) const { return tidied(sources_(agent), agent, agents_); }

std::vector<int> Graph::destinations(int agent) const {
  return directed() ? tidied(destinations_(agent), agent, agents_) : sources(agent);
}

std::vector<int> Graph::gap() const {
  for (const bool backwards : {false, true}) {
    if (backwards && !directed()) break;
    const std::vector<int> found = distances(*this, 0, backwards);
    const auto other = static_cast<int>(std::find(found.begin(), found.end(), -1) - found.begin());
    if (other < agents_) return backwards ? std::vector{other, 0} : std::vector{0, other};
  }
  return {};
}

std::vector<int> distances(const Graph& graph, int agent, bool backwards) {
  std::vector<int> distance(graph.agents(), -1);
  std::vector<int> reached{agent};
  distance[agent] = 0;
  for (std::size_t next = 0; next < reached.size() && reached.size() < distance.size(); ++next) {
    const int from = reached[next];
    for (const int to : backwards ? graph.sources(from) : graph.destinations(from)) {
      if (distance[to] >= 0) continue;
      distance[to] = distance[from] + 1;
      reached.push_back(to);
    }
  }
  return distance;
}

}  // namespace dunlin
