#include "backends/cuda/kernels/launch.hpp"

#include <dunlin/base/range.hpp>

#include <cuda_runtime.h>

namespace dunlin::cuda {
namespace {

// A grid constant is read where it lies. Otherwise each thread might copy the whole object.
template <class Kernel>
__global__ void __launch_bounds__(block_threads)
    run_each(const __grid_constant__ Kernel kernel, std::size_t count) {
  const std::size_t i = std::size_t{blockIdx.x} * block_threads + threadIdx.x;
  if (i < count) kernel(i);
}

template <class Kernel>
__global__ void __launch_bounds__(block_threads) run_blocks(const __grid_constant__ Kernel kernel) {
  __shared__ typename Kernel::Shared shared;
  const Thread thread{blockIdx.x, threadIdx.x};
  kernel.work(thread, shared);
  __syncthreads();
  kernel.gather(thread, shared);
}

/// Its status is that of this launch, whatever an earlier call left in the runtime.
template <class... Arguments>
cudaError_t start(void (*function)(Arguments...), cudaStream_t stream, std::size_t blocks,
                  Arguments... arguments) {
  if (blocks == 0) return cudaSuccess;
  void* addresses[] = {&arguments...};
  return cudaLaunchKernel(function, dim3(static_cast<unsigned>(blocks)), dim3(block_threads),
                          addresses, 0, stream);
}

}  // namespace

template <class Kernel>
cudaError_t launch_each(cudaStream_t stream, std::size_t count, const Kernel& kernel) {
  return start(run_each<Kernel>, stream, ceil_div<std::size_t>(count, block_threads), kernel,
               count);
}

template <class Kernel>
cudaError_t launch_blocks(cudaStream_t stream, std::size_t blocks, const Kernel& kernel) {
  return start(run_blocks<Kernel>, stream, blocks, kernel);
}

}  // namespace dunlin::cuda

#include "backends/cuda/kernels/instances.hpp"
