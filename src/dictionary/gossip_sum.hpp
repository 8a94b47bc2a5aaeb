#pragma once

#include <dunlin/gossip/gossip.hpp>

#include "dictionary/algebra.hpp"

namespace dunlin::dictionary {

/// Sums over all agents, to rounding, by gossip alone.
class GossipSum {
 public:
  /// Collective. `exact` computes in f64.
  GossipSum(const Communicator& comm, const Gossip& gossip, Device& exact);

  /// Collective. The sum of what each agent `add`s to a matrix of zeros, without communicating.
  Matrix operator()(Eigen::Index rows, Eigen::Index columns,
                    const std::function<void(Eigen::Ref<Matrix>)>& add);

  std::int64_t bytes_sent() const { return gossip_.bytes_sent(); }

 private:
  const Communicator& comm_;
  Gossip gossip_;
  Device& exact_;
};

}  // namespace dunlin::dictionary
