#include "backends/cuda/resources.hpp"

#include "base/fail.hpp"

namespace dunlin::cuda {

void check(cudaError_t status, std::string_view doing) {
  if (status != cudaSuccess) fail("CUDA could not {}: {}", doing, cudaGetErrorString(status));
}

OwnedStream make_stream() {
  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "create a stream");
  return OwnedStream(stream);
}

OwnedEvent make_event() {
  cudaEvent_t event = nullptr;
  check(cudaEventCreateWithFlags(&event, cudaEventDisableTiming), "create an event");
  return OwnedEvent(event);
}

void* allocate_on_device(std::size_t bytes) {
  void* memory = nullptr;
  const cudaError_t status = cudaMalloc(&memory, bytes);
  if (status == cudaErrorMemoryAllocation) {
    refuse("the GPU has no room for another {:.3g} GB; try a smaller --batch, or fewer ranks on it",
           static_cast<double>(bytes) / 1e9);
  }
  check(status, "allocate memory");
  return memory;
}

void* allocate_pinned(std::size_t bytes) {
  void* memory = nullptr;
  check(cudaMallocHost(&memory, bytes), "allocate pinned memory");
  return memory;
}

}  // namespace dunlin::cuda
