#pragma once

#include "backends/backend.hpp"

namespace dunlin::cuda {

/// Its GPU becomes the thread's current one. Without a GPU, or in a build without CUDA, it refuses.
std::unique_ptr<Backend> make_backend(Precision precision, int threads, GpuOptions options);

}  // namespace dunlin::cuda
