#include <dunlin/graph/mixing.hpp>

#include "base/choice.hpp"

#include <array>
#include <cmath>
#include <numeric>
#include <utility>

namespace dunlin {
namespace {

constexpr std::array<std::string_view, 4> rule_names{"metropolis", "laplacian", "out-degree",
                                                     "file"};

std::size_t rule_number(std::string_view rule, bool directed) {
  Choices<std::size_t> choices{{"auto", directed ? 2 : 0}};
  for (std::size_t i = 0; i < rule_names.size(); ++i) choices.emplace_back(rule_names[i], i);
  return choose("weights", rule, choices);
}

std::vector<double> out_degrees(const Graph& graph) {
  std::vector<double> degrees(graph.agents());
  for (int i = 0; i < graph.agents(); ++i)
    degrees[i] = static_cast<double>(graph.destinations(i).size());
  return degrees;
}

double largest_of(const std::vector<double>& values) {
  return *std::max_element(values.begin(), values.end());
}

}  // namespace

MixingSchedule::MixingSchedule(Topology topology, std::string_view rule, GivenWeights given)
    : topology_(std::move(topology)),
      given_(std::move(given)),
      rule_(static_cast<Rule>(rule_number(rule, topology_.at(0).directed()))) {
  const bool directed = topology_.at(0).directed();
  if (rule_ == Rule::file && !given_) refuse("--weights file needs a --topology file with weights");
  if (directed && (rule_ == Rule::metropolis || rule_ == Rule::laplacian)) {
    refuse("--weights {} needs an undirected graph; use out-degree", this->rule());
  }
  if (directed) kind_ = Stochastic::doubly;
  if (rule_ == Rule::out_degree && !topology_.regular) kind_ = Stochastic::columns;
  if (rule_ != Rule::file || !directed) return;
  kind_ = Stochastic::columns;
  const std::vector<Neighbourhood> rows = matrix(0);
  const auto sums_to_one = [](const Neighbourhood& row) {
    return std::abs(row.row_sum - 1) < 1e-9;
  };
  if (std::all_of(rows.begin(), rows.end(), sums_to_one)) kind_ = Stochastic::doubly;
}

std::string_view MixingSchedule::rule() const {
  return rule_names.at(static_cast<std::size_t>(rule_));
}

Neighbourhood MixingSchedule::neighbourhood(int agent, std::int64_t round) const {
  const Graph graph = topology_.at(round);
  return weigh(
      graph, agent,
      [&](int other) { return static_cast<double>(graph.destinations(other).size()); },
      rule_ == Rule::laplacian ? largest_of(out_degrees(graph)) : 0);
}

std::vector<Neighbourhood> MixingSchedule::matrix(std::int64_t round) const {
  const Graph graph = topology_.at(round);
  const std::vector<double> degrees = out_degrees(graph);
  const double largest = largest_of(degrees);
  std::vector<Neighbourhood> rows(agents());
  for (int agent = 0; agent < agents(); ++agent) {
    rows[agent] = weigh(graph, agent, [&](int other) { return degrees[other]; }, largest);
  }
  return rows;
}

Neighbourhood MixingSchedule::weigh(const Graph& graph, int agent,
                                    const std::function<double(int)>& degree,
                                    double largest_degree) const {
  Neighbourhood row{graph.sources(agent), {}, 1, graph.destinations(agent)};
  const auto own_degree = static_cast<double>(row.destinations.size());
  const auto weight = [&](int sender) {
    if (rule_ == Rule::metropolis) return 1 / (1 + std::max(own_degree, degree(sender)));
    if (rule_ == Rule::laplacian) return 1 / (1 + largest_degree);
    if (rule_ == Rule::out_degree) return 1 / (1 + degree(sender));
    return given_(agent, sender);
  };
  for (const int sender : row.sources) row.weights.push_back(weight(sender));
  if (kind_ == Stochastic::columns) {
    row.row_sum = std::accumulate(row.weights.begin(), row.weights.end(), weight(agent));
  }
  return row;
}

}  // namespace dunlin
