#include "gossip/consensus.hpp"

#include "base/deferred.hpp"

#include <cmath>

namespace dunlin {

Gossip averaging(const Gossip& gossip, double share) {
  const bool chebyshev = gossip.schedule().fixed_and_symmetric();
  return {gossip, {.rounds = gossip.rounds_to_leave(share, chebyshev), .chebyshev = chebyshev}};
}

double measure_consensus(const Communicator& comm, const Vector& z, Vector& mean, double weight) {
  constexpr std::size_t chunk = 1 << 16;
  std::vector<double> own;
  std::vector<double> sum;
  double squares = 0;
  DeferredError error;
  for (std::size_t first = 0; first < z.size(); first += chunk) {
    own.resize(Range{0, z.size()}.piece(first, chunk).size);
    error.attempt([&] { z.read(own, first); });
    sum = own;
    for (double& value : sum) value *= weight / comm.size();
    comm.sum(sum);
    for (std::size_t i = 0; i < own.size(); ++i) squares += (own[i] - sum[i]) * (own[i] - sum[i]);
    if (mean.size() > 0) mean.write(sum, first);
  }
  comm.together([&] { error.rethrow(); });
  return std::sqrt(comm.mean(squares));
}

}  // namespace dunlin
