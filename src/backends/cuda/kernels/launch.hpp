#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>

// Kernels are plain objects that know nothing of CUDA, and these two functions are all that runs
// them. So the tests can run every kernel on the host. `instances.hpp` lists them.

namespace dunlin::cuda {

inline constexpr unsigned block_threads = 256;

struct Thread {
  std::size_t block = 0;
  unsigned index = 0;
};

/// Calls kernel(i) for each i under `count`, in any order.
template <class Kernel>
cudaError_t launch_each(cudaStream_t stream, std::size_t count, const Kernel& kernel);

/// In each block, all threads call kernel.work(thread, shared), and then kernel.gather(thread,
/// shared), with one Kernel::Shared between them.
template <class Kernel>
cudaError_t launch_blocks(cudaStream_t stream, std::size_t blocks, const Kernel& kernel);

}  // namespace dunlin::cuda
