#pragma once

#include <dunlin/api/training.hpp>

#include "io/state_file.hpp"
#include "nn/plan.hpp"
#include "objective/model.hpp"

namespace dunlin {

void check_options(const TrainOptions& options);

Loss loss_of(const TrainOptions& options);
nn::Plan plan_of(const TrainOptions& options, Shape input, const Coding& coding);

/// A model for `inputs`, which are sparse only if it takes them so.
std::unique_ptr<Model> make_model(Agent& agent, const nn::Plan& plan, const Inputs& inputs,
                                  std::size_t batch);

/// The options that decide what a run computes. A user's own parts cannot be told apart.
void add_identity(const TrainOptions& options, std::int64_t steps, Identity& identity);

/// The length of the run, if the options have one.
std::optional<std::int64_t> given_steps(const TrainOptions& options, std::int64_t steps_per_epoch);

}  // namespace dunlin
