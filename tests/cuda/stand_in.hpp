#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <functional>

// Stands in for the CUDA runtime, cuBLAS and cuDNN, so that the whole back end runs on the host. It
// is as unhelpful as CUDA may be: work waits in its stream until the host waits for it, the host
// faults on device memory, and fresh memory holds NaNs.

namespace dunlin::test::stand_in {

/// What tests may set and observe.
struct Machine {
  int gpus = 2;
  int generation = 9;
  int current_gpu = 0;
  bool occupied = false;  ///< by a process that does not share
  std::size_t largest_allocation = std::size_t{1} << 30;
  bool has_engines = true;    ///< whether cuDNN offers any that is acceptable
  double product_error = 0;   ///< the relative error of cuBLAS
  double gradient_error = 0;  ///< that of cuDNN's gradients for weights
  bool failed = false;        ///< every later launch and wait reports an error
  std::size_t allocations = 0;
  std::size_t convolutions = 0;
  std::size_t waits = 0;  ///< for work that had not ended
};

Machine& machine();

/// Queues work that may touch device memory.
cudaError_t enqueue(cudaStream_t stream, std::function<void()> work);

/// Whether these bytes lie in one allocation on the device.
bool on_device(const void* memory, std::size_t bytes);

/// Ends the tests for a misuse that CUDA would not report.
void require(bool condition, const char* rule);

}  // namespace dunlin::test::stand_in
