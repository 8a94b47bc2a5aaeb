#pragma once

#include <dunlin/gossip/gossip.hpp>

namespace dunlin {

/// Collective. A gossip whose one step leaves this share of a disagreement. On a directed graph
/// each agent then has a multiple of the mean, which a count that travels along can divide out.
Gossip averaging(const Gossip& gossip, double share = 1e-15);

/// Returns the consensus error ‖Z − mean‖_F / √d, and stores the agents' mean of z unless `mean` is
/// empty. The agents' weights must average 1. It is for scoring, so it reduces globally.
double measure_consensus(const Communicator& comm, const Vector& z, Vector& mean,
                         double weight = 1);

}  // namespace dunlin
