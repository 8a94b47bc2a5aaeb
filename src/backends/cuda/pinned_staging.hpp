#pragma once

#include <dunlin/compute/staging.hpp>

#include "backends/cuda/gpu.hpp"

namespace dunlin::cuda {

/// Pinned memory with a stream of its own, so that its copies overlap with the kernels.
std::unique_ptr<Staging> make_pinned_staging(std::shared_ptr<Gpu> gpu, std::size_t bytes);

}  // namespace dunlin::cuda
