#pragma once

#include <dunlin/api/training.hpp>

// Who takes sparse samples as they are, and what the others get instead.

namespace dunlin {

/// The linear model on a CPU does.
bool takes_sparse(const Agent& agent, const TrainOptions& options);

/// Collective. Gives sparse samples their zeros, and refuses them if they do not fit then.
void require_dense(const Communicator& comm, Samples& samples);

}  // namespace dunlin
