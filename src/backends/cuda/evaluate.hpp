#pragma once

#include <dunlin/compute/vector.hpp>

#include "backends/cuda/gpu.hpp"

namespace dunlin::cuda {

/// result = expression, in one pass unless it has a user's map or some thirty neighbours.
template <class T>
void evaluate(Gpu& gpu, DeviceMemory& scratch, Vector& result, const Expression& expression);

}  // namespace dunlin::cuda
