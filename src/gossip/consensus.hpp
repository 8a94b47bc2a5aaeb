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

/// Returns the consensus error ‖Z − mean‖_F / √d, and stores the agents' mean of z unless `mean` is
/// empty. The agents' weights must average 1. It is for scoring, so it reduces globally.
double measure_consensus(const Communicator& comm, const Vector& z, Vector& mean,
                         double weight = 1);

}  // namespace dunlin
