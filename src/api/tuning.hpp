#pragma once

#include "api/training_data.hpp"
#include "nn/plan.hpp"
#include "solver/geometry.hpp"

namespace dunlin {

/// How a run is to reach its optimum.
struct Tuning {
  std::optional<Geometry> geometry;  ///< if it is preconditioned
  std::int64_t steps = 0;
  std::int64_t report_every = 0;
};

/// Collective. Fills in --precondition, the step size and the length, to suit the model, the method
/// and the data.
Tuning tune(Agent& agent, TrainOptions& options, const Loss& loss, const TrainingData& data,
            const nn::Plan& plan);

}  // namespace dunlin
