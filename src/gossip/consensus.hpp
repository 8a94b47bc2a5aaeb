#pragma once

#include <dunlin/gossip/gossip.hpp>

#include <span>

namespace dunlin {

/// The fewest rounds of plain mixing that leave under `share` of a disagreement.
std::int64_t rounds_to_leave(double share, double rho);

/// Brings the agents' values to their mean, to rounding, by gossip alone.
class Averager {
 public:
  /// `rho` is that of the gossip's schedule, which must be fixed and symmetric.
  Averager(Gossip& gossip, double rho, Device& device, std::size_t size);

  void average(std::span<double> values);

 private:
  double rho_;
  Vector z_;
  Vector before_;
  Channel channel_;
};

/// The agents' mean vector, and the consensus error ‖X − mean‖_F / √d.
struct Consensus {
  std::vector<double> mean;
  double error = 0;
};

/// For scoring, so it reduces globally.
Consensus measure_consensus(const Communicator& comm, std::span<const double> own);

}  // namespace dunlin
