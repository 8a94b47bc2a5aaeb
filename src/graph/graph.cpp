#include <dunlin/graph/graph.hpp>

#include <algorithm>
#include <utility>

namespace dunlin {

Graph::Graph(int agents, Rule rule) : agents_(agents), rule_(std::move(rule)) {}

std::vector<int> Graph::neighbours(int agent) const {
  std::vector<int> result = rule_(agent);
  std::erase(result, agent);
  std::sort(result.begin(), result.end());
  result.erase(std::unique(result.begin(), result.end()), result.end());
  return result;
}

bool Graph::connected() const {
  std::vector<bool> seen(agents_);
  std::vector<int> reached{0};
  seen[0] = true;
  for (std::size_t next = 0; next < reached.size() && reached.size() < seen.size(); ++next) {
    for (const int neighbour : neighbours(reached[next])) {
      if (!seen[neighbour]) reached.push_back(neighbour);
      seen[neighbour] = true;
    }
  }
  return reached.size() == seen.size();
}

}  // namespace dunlin
