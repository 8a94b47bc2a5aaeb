#pragma once

#include <dunlin/graph/graph.hpp>

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

namespace dunlin {

/// One agent's row of the mixing matrix W, round by round.
class MixingSchedule {
 public:
  virtual ~MixingSchedule() = default;

  /// The agents that send to this one in any round, and those that it sends to.
  virtual std::span<const int> sources() const = 0;
  virtual std::span<const int> destinations() const = 0;

  /// W(agent, source) for each source. The rest of the row is on the diagonal.
  virtual std::span<const double> weights(std::int64_t round) = 0;

  /// The second largest |eigenvalue| of W: the share of a disagreement that a round can leave.
  virtual double rho() const = 0;
};

/// W(i, j) = 1 / (1 + max(degree i, degree j)) in every round.
std::unique_ptr<MixingSchedule> metropolis(Graph graph, int agent);

}  // namespace dunlin
