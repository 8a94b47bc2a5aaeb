#pragma once

#include <Eigen/Core>

#include <string_view>

namespace dunlin::test {

/// The Metropolis matrix of a ring, a path, a star or a complete graph, straight from the
/// definition.
inline Eigen::MatrixXd dense_mixing(std::string_view topology, int d) {
  Eigen::MatrixXd edge = Eigen::MatrixXd::Zero(d, d);
  for (int i = 0; i < d; ++i) {
    for (int j = i + 1; j < d; ++j) {
      const bool chain = j == i + 1 || (topology == "ring" && j - i == d - 1);
      const bool linked = topology == "complete" || (topology == "star" ? i == 0 : chain);
      edge(i, j) = edge(j, i) = linked ? 1 : 0;
    }
  }
  const Eigen::VectorXd degree = edge.rowwise().sum();
  Eigen::MatrixXd w(d, d);
  for (int i = 0; i < d; ++i) {
    for (int j = 0; j < d; ++j) w(i, j) = edge(i, j) / (1 + std::max(degree[i], degree[j]));
    w(i, i) = 1 - w.row(i).sum();
  }
  return w;
}

}  // namespace dunlin::test
