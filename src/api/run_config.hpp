#pragma once

#include <dunlin/api/agent.hpp>
#include <dunlin/data/samples.hpp>

#include "io/settings.hpp"

// What config.toml says of a run, whether a command or a user's program writes it.

namespace dunlin {

/// Collective. Tells one run's data from another's.
std::string describe_data(const Communicator& comm, const Samples& samples);

/// Adds the solver, the agents, their graph, and which options the run filled in beyond the
/// `given`.
void describe_run(const std::string& solver, const Agent& agent, const Settings& given,
                  Config& config);

}  // namespace dunlin
