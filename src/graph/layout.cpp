#include "graph/layout.hpp"

#include "base/random.hpp"

#include <algorithm>
#include <numbers>
#include <numeric>

namespace dunlin {
namespace {

/// Agent `to` should lie `length` from agent `from`.
struct Spring {
  int from = 0;
  int to = 0;
  double length = 1;
};

std::vector<Point> circle(int agents) {
  std::vector<Point> points(agents);
  for (int i = 0; i < agents; ++i)
    points[i] = std::polar(1.0, std::numbers::pi * (2.0 * i / agents - 0.5));
  return points;
}

bool is_ring_in_order(const Graph& graph) {
  for (int i = 0; i < graph.agents(); ++i) {
    const std::vector<int> next = graph.destinations(i);
    if (!std::binary_search(next.begin(), next.end(), (i + 1) % graph.agents())) return false;
  }
  return true;
}

/// The edges, and every agent's distance to some pivots. Parts that no path joins are put apart.
std::vector<Spring> springs_of(const Graph& graph, Random& random) {
  const int agents = graph.agents();
  std::vector<std::vector<int>> lists(agents);
  std::vector<Spring> springs;
  for (int i = 0; i < agents; ++i) {
    lists[i] = graph.destinations(i);
    for (const int j : lists[i]) springs.push_back({i, j, 1});
  }
  const Graph undirected = Graph::of_lists(std::move(lists), /*directed=*/false);
  std::vector<std::size_t> pivots(agents);
  std::ranges::iota(pivots, 0);
  random.shuffle(pivots);
  pivots.resize(std::min(agents, 1'000'000 / agents));
  for (const std::size_t pivot : pivots) {
    const std::vector<int> found = distances(undirected, static_cast<int>(pivot));
    const double apart = 2 + *std::max_element(found.begin(), found.end());
    for (int j = 0; j < agents; ++j) {
      if (found[j] != 0)
        springs.push_back({static_cast<int>(pivot), j, found[j] < 0 ? apart : found[j]});
    }
  }
  return springs;
}

/// Stress by stochastic gradient descent (Zheng, Pawar and Goodman, 2018).
std::vector<Point> relaxed(const Graph& graph) {
  constexpr int sweeps = 30;
  Random random(0, Stream::probe);
  std::vector<Spring> springs = springs_of(graph, random);
  for (std::size_t i = springs.size(); i > 1; --i)
    std::swap(springs[i - 1], springs[random.below(i)]);
  std::vector<Point> points(graph.agents());
  for (Point& point : points) point = {random.normal(), random.normal()};
  double longest = 1;
  for (const Spring& spring : springs) longest = std::max(longest, spring.length);
  for (int sweep = 0; sweep < sweeps; ++sweep) {
    const double step =
        longest * longest * std::pow(0.05 / (longest * longest), sweep / (sweeps - 1.0));
    for (const auto& [from, to, length] : springs) {
      const Point span = points[to] - points[from];
      const double now = std::sqrt(std::norm(span)) + 1e-9;
      const Point move =
          std::min(1.0, step / (length * length)) * (now - length) / (2 * now) * span;
      points[from] += move;
      points[to] -= move;
    }
  }
  return points;
}

}  // namespace

std::vector<Point> lay_out_graph(const Graph& graph) {
  if (graph.agents() == 1 || is_ring_in_order(graph)) return circle(graph.agents());
  std::vector<Point> points = relaxed(graph);
  const Point centre =
      std::reduce(points.begin(), points.end()) / static_cast<double>(points.size());
  double radius = 0;
  for (Point& point : points) radius = std::max(radius, std::abs(point -= centre));
  for (Point& point : points) point /= radius;
  return points;
}

}  // namespace dunlin
