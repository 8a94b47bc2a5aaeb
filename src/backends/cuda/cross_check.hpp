#pragma once

#include "backends/backend.hpp"

// Each runs a small job on a device and on the CPU, and refuses the device if they differ.

namespace dunlin::cuda {

/// Expressions, penalties, compression, and the passes of dictionary learning.
void cross_check_vectors(Backend& backend);

/// One step of this network on a few random samples.
void cross_check_network(Backend& backend, const nn::Plan& plan, int threads);

}  // namespace dunlin::cuda
