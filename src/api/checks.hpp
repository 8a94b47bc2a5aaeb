#pragma once

#include <dunlin/api/agent.hpp>
#include <dunlin/base/metrics.hpp>
#include <dunlin/data/samples.hpp>

#include "io/state_file.hpp"

// What both solvers check before they start, and report when they end. All are collective.

namespace dunlin {

/// Refuses samples that are malformed, not finite, or of different shapes on different agents.
/// Returns their number over all agents.
double check_samples(const Communicator& comm, const Samples& samples, bool with_targets);

/// Refuses a run whose ranks do not fit their node, with `more_bytes` each still to be allocated.
void require_node_memory(Agent& agent, double more_bytes);

/// What tells runs of either solver apart. This one is not collective.
Identity identity_of(const Agent& agent, const Samples& samples, std::span<const double> start);

Metric peak_memory(const Communicator& comm);

}  // namespace dunlin
