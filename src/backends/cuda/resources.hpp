#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <memory>
#include <string_view>

// The runtime's objects, which free themselves. Making one throws if it fails.

namespace dunlin::cuda {

void check(cudaError_t status, std::string_view doing);

/// Owns a handle of one of the C libraries.
template <auto Destroy>
struct Destroyer {
  void operator()(auto* handle) const noexcept { Destroy(handle); }
};
template <class Handle, auto Destroy>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Destroyer<Destroy>>;

using OwnedStream = Owned<cudaStream_t, cudaStreamDestroy>;
using OwnedEvent = Owned<cudaEvent_t, cudaEventDestroy>;

/// It does not synchronise with the default stream, which a host program may be using.
OwnedStream make_stream();
OwnedEvent make_event();

/// Aligned to 256 bytes. It refuses what the GPU has no room for.
void* allocate_on_device(std::size_t bytes);
void* allocate_pinned(std::size_t bytes);

/// It waits for the work that is under way, which CUDA's own functions do not promise.
template <auto Free>
cudaError_t free_when_idle(void* memory) {
  cudaDeviceSynchronize();
  return Free(memory);
}

/// Working space. It only grows, so steps after the first allocate nothing.
template <auto Allocate, auto Free>
class Growing {
 public:
  /// Its contents hold until a longer array is asked for.
  template <class T>
  T* array(std::size_t length) {
    if (length * sizeof(T) > bytes_) {
      *this = {};
      memory_.reset(Allocate(length * sizeof(T)));
      bytes_ = length * sizeof(T);
    }
    return static_cast<T*>(memory_.get());
  }

 private:
  Owned<void*, free_when_idle<Free>> memory_;
  std::size_t bytes_ = 0;
};

using DeviceMemory = Growing<allocate_on_device, cudaFree>;
using PinnedMemory = Growing<allocate_pinned, cudaFreeHost>;

}  // namespace dunlin::cuda
