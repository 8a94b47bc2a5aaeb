#pragma once

#include <dunlin/api/training.hpp>

#include "io/state_file.hpp"

namespace dunlin {

void check_options(const TrainOptions& options);

/// The options that decide what a run computes. A user's own parts cannot be told apart.
void add_identity(const TrainOptions& options, std::int64_t steps, Identity& identity);

/// Sets the default length if none was given, and returns the number of steps.
std::int64_t settle_length(TrainOptions& options, std::int64_t steps_per_epoch,
                           std::int64_t fewest_steps);

}  // namespace dunlin
