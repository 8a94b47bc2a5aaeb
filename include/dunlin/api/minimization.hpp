#pragma once

#include <dunlin/base/export.h>
#include <dunlin/api/agent.hpp>
#include <dunlin/api/buffer.hpp>
#include <dunlin/base/observer.hpp>
#include <dunlin/methods/method.hpp>

namespace dunlin {

/// As the options of `dunlin-dsgd train`. All agents must pass the same.
struct MinimizeOptions {
  std::string method = "dsgd";
  double momentum = 0.9;
  std::int64_t steps = 1000;
  std::optional<double> step_size = {};  ///< required, since only you know the objective's scale
  std::string schedule = "step";
  std::optional<std::int64_t> report_every = {};  ///< in steps; by default, a hundred reports
  GossipOptions gossip = {};
  MethodFactory own_method = {};  ///< takes the place of `method`
};

/// Collective. Minimises the sum of the agents' objectives. x is the start, then this agent's
/// iterate, and on return the agents' mean. Returns the run's summary.
DUNLIN_API Metrics minimize(Agent& agent, Buffer x, Objective& objective, MinimizeOptions options,
                            const Observer& observer = {},
                            const CheckpointOptions& checkpoints = {});

template <RealArray Array, Subgradient<Element<Array>> Function>
Metrics minimize(Agent& agent, Array&& x, Function&& subgradient, MinimizeOptions options,
                 const Observer& observer = {}, const CheckpointOptions& checkpoints = {}) {
  HostObjective<Element<Array>, Function> objective(subgradient);
  return minimize(agent, x, objective, std::move(options), observer, checkpoints);
}

}  // namespace dunlin
