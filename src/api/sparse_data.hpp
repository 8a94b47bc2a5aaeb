#pragma once

#include <dunlin/api/training.hpp>

#include "nn/plan.hpp"
#include "objective/model.hpp"

// Who takes sparse samples as they are, and what the others get instead.

namespace dunlin {

/// The linear model on a CPU does.
bool takes_sparse(const Agent& agent, const TrainOptions& options);

/// Collective. Gives sparse samples their zeros, and refuses them if they do not fit then.
void require_dense(const Communicator& comm, Samples& samples);

/// A model for `inputs`, which are sparse only if it takes them so.
std::unique_ptr<Model> make_model(Agent& agent, const nn::Plan& plan, const Inputs& inputs,
                                  std::size_t batch);

}  // namespace dunlin
