#pragma once

#include <dunlin/comm/communicator.hpp>

#include "api/option.hpp"

// The names of the public API's options, for the command line, for C and Fortran, and for comparing
// the ranks' options.

namespace dunlin {

struct AgentOptions;
struct GossipOptions;
struct LearnOptions;
struct MinimizeOptions;
struct StepOptions;
struct TrainOptions;

/// Those that choose a graph and its weights.
Options graph_options(AgentOptions& agent);

/// The precision, the device, its threads, and the seed.
Options device_options(AgentOptions& agent);

Options gossip_options(GossipOptions& gossip);
Options step_options(StepOptions& o);
Options minimize_options(MinimizeOptions& o);
Options train_options(TrainOptions& o);
Options learn_options(LearnOptions& o);

/// Read the options, apply the preset that they name, if any, and then let them override it.
Option preset_option(std::string& preset);
void apply_preset(const std::string& preset, TrainOptions& o);

/// Collective. Refuses ranks that differ in an option, or in whether they pass one of the `parts`.
/// After it, a refusal that depends only on those is the same on all.
void require_same(const Communicator& comm, const Options& options,
                  const std::vector<std::pair<std::string, bool>>& parts = {});

}  // namespace dunlin
