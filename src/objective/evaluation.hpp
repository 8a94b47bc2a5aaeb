#pragma once

#include <dunlin/base/metrics.hpp>
#include <dunlin/comm/communicator.hpp>
#include <dunlin/objective/coding.hpp>

#include "objective/model.hpp"

namespace dunlin {

/// A label or value for each sample, in the user's own terms.
std::vector<double> predict(Model& model, const Vector& x, const Vector& statistics,
                            const Inputs& inputs, const Coding& coding);

/// Collective: test_accuracy over all agents' predictions, or test_rmse in regression.
Metric score_predictions(const Communicator& comm, std::span<const double> predictions,
                         std::span<const double> targets, const Coding& coding);

}  // namespace dunlin
