#pragma once

#include <dunlin/api/training.hpp>

#include "data/inputs.hpp"
#include "io/state_file.hpp"

namespace dunlin {

void check_options(const TrainOptions& options);

/// The options that decide what a run computes. A user's own parts cannot be told apart.
void add_identity(const TrainOptions& options, std::int64_t steps, Identity& identity);

/// Sets the default length if none was given, and returns the number of steps. With
/// `by_step_size`, the default run is longer for a smaller step.
std::int64_t settle_length(TrainOptions& options, std::int64_t steps_per_epoch, bool by_step_size);

/// Collective. A first step size that suits the model, the method and the scale of the inputs.
/// `weight` is that of this agent's loss.
double default_step_size(Agent& agent, const TrainOptions& options, const Loss& loss,
                         const Inputs& inputs, double weight, bool is_linear);

}  // namespace dunlin
