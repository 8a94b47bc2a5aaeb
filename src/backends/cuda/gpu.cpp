#include "backends/cuda/gpu.hpp"

#include "base/fail.hpp"

#include <thread>

namespace dunlin::cuda {

Gpu::Gpu(Background& background) : background_(background) {
  pinned_.array<std::byte>(chunk<std::byte>);
}

void Gpu::note(cudaError_t status) {
  if (status != cudaSuccess) note("CUDA", cudaGetErrorString(status));
}

void Gpu::note(std::string_view library, std::string_view failure) {
  if (failure_.empty()) failure_ = fmt::format("{} says: {}", library, failure);
}

void Gpu::report() const {
  if (!failure_.empty()) fail("the GPU failed; {}", failure_);
}

bool Gpu::reserve(DeviceMemory& memory, std::size_t bytes) {
  try {
    memory.array<std::byte>(bytes);
    return true;
  } catch (const Error& error) {
    if (failure_.empty()) failure_ = error.what();
    return false;
  }
}

bool Gpu::passed(const OwnedEvent& event) {
  const cudaError_t status = cudaEventQuery(event.get());
  if (status == cudaErrorNotReady) return false;
  note(status);
  return true;
}

void Gpu::wait(const OwnedEvent& event) {
  while (!passed(event)) {
    attend();
    std::this_thread::yield();
  }
}

void Gpu::copy(void* to, const void* from, std::size_t bytes, const OwnedEvent& done) {
  note(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream()));
  note(cudaEventRecord(done.get(), stream()));
}

}  // namespace dunlin::cuda
