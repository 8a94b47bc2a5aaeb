#include <dunlin/graph/mixing.hpp>

#include "graph/spectrum.hpp"

#include <algorithm>
#include <utility>

namespace dunlin {
namespace {

double metropolis_weight(std::size_t degree, std::size_t other_degree) {
  return 1 / (1 + static_cast<double>(std::max(degree, other_degree)));
}

class Metropolis final : public MixingSchedule {
 public:
  Metropolis(Graph graph, int agent)
      : graph_(std::move(graph)), neighbours_(graph_.neighbours(agent)) {
    for (const int other : neighbours_) {
      weights_.push_back(metropolis_weight(neighbours_.size(), graph_.neighbours(other).size()));
    }
  }

  std::span<const int> sources() const override { return neighbours_; }
  std::span<const int> destinations() const override { return neighbours_; }
  std::span<const double> weights(std::int64_t /*round*/) override { return weights_; }

  double rho() const override {
    std::vector<std::vector<int>> edges(graph_.agents());
    for (int i = 0; i < graph_.agents(); ++i) edges[i] = graph_.neighbours(i);
    return second_eigenvalue(edges.size(), [&](std::span<const double> z, std::span<double> mixed) {
      for (std::size_t i = 0; i < z.size(); ++i) {
        mixed[i] = z[i];
        for (const int j : edges[i]) {
          mixed[i] += metropolis_weight(edges[i].size(), edges[j].size()) * (z[j] - z[i]);
        }
      }
    });
  }

 private:
  Graph graph_;
  std::vector<int> neighbours_;
  std::vector<double> weights_;
};

}  // namespace

std::unique_ptr<MixingSchedule> metropolis(Graph graph, int agent) {
  return std::make_unique<Metropolis>(std::move(graph), agent);
}

}  // namespace dunlin
