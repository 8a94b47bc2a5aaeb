#pragma once

#include <dunlin/graph/mixing.hpp>

// How fast a schedule mixes. These look at the whole graph, so one rank computes them for all.

namespace dunlin {

/// The second largest |eigenvalue| of W: the share of a disagreement that a round leaves in the
/// long run. For a periodic schedule it is the mean per round, by the product over a period.
double rho(const MixingSchedule& schedule);

/// Whether `rho` is a rate measured on some rounds: for random schedules, and large directed ones.
bool rho_is_estimated(const MixingSchedule& schedule);

/// The rounds that leave under `share` of a disagreement. Unless the schedule is fixed and
/// symmetric, they are counted on its own first rounds.
std::int64_t rounds_to_leave(double share, const MixingSchedule& schedule);

/// The same for a fixed, symmetric W, without and with Chebyshev's recurrence.
std::int64_t plain_rounds_to_leave(double share, double rho);
std::int64_t chebyshev_rounds_to_leave(double share, double rho);

}  // namespace dunlin
