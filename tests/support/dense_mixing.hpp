#pragma once

#include <dunlin/graph/mixing.hpp>

#include <Eigen/Core>

#include <string_view>

// Mixing matrices straight from their definitions.

namespace dunlin::test {

/// Entry (i, j) is 1 if j sends to i.
inline Eigen::MatrixXd edges_of(const Graph& graph) {
  Eigen::MatrixXd edge = Eigen::MatrixXd::Zero(graph.agents(), graph.agents());
  for (int j = 0; j < graph.agents(); ++j) {
    for (const int i : graph.destinations(j)) edge(i, j) = 1;
  }
  return edge;
}

inline Eigen::MatrixXd dense_weights(const Eigen::MatrixXd& edge, std::string_view rule) {
  const Eigen::VectorXd degree = edge.colwise().sum();
  Eigen::MatrixXd w = edge;
  for (int j = 0; j < w.cols(); ++j) {
    for (int i = 0; i < w.rows(); ++i) {
      const double other = rule == "metropolis"  ? degree[i]
                           : rule == "laplacian" ? degree.maxCoeff()
                                                 : 0;
      w(i, j) /= 1 + std::max(degree[j], other);
    }
    w(j, j) = 1 - w.col(j).sum();
  }
  return w;
}

inline Eigen::MatrixXd dense_round(const MixingSchedule& schedule, std::int64_t round) {
  return dense_weights(edges_of(schedule.topology().at(round)), schedule.rule());
}

/// The Metropolis matrix of a ring, a path, a star or a complete graph.
inline Eigen::MatrixXd dense_mixing(std::string_view topology, int d) {
  Eigen::MatrixXd edge = Eigen::MatrixXd::Zero(d, d);
  for (int i = 0; i < d; ++i) {
    for (int j = i + 1; j < d; ++j) {
      const bool chain = j == i + 1 || (topology == "ring" && j - i == d - 1);
      const bool linked = topology == "complete" || (topology == "star" ? i == 0 : chain);
      edge(i, j) = edge(j, i) = linked ? 1 : 0;
    }
  }
  return dense_weights(edge, "metropolis");
}

}  // namespace dunlin::test
