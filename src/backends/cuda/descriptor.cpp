#include "backends/cuda/descriptor.hpp"

#include "base/fail.hpp"

namespace dunlin::cuda {

void check_cudnn(cudnnStatus_t status) {
  if (status == CUDNN_STATUS_SUCCESS) return;
  std::array<char, 512> reason{};
  cudnnGetLastErrorString(reason.data(), reason.size() - 1);
  fail("cuDNN failed with {}. {}", cudnnGetErrorString(status), reason.data());
}

Descriptor::Descriptor(cudnnBackendDescriptorType_t type) {
  cudnnBackendDescriptor_t handle = nullptr;
  check_cudnn(cudnnBackendCreateDescriptor(type, &handle));
  handle_.reset(handle);
}

Descriptor& Descriptor::set(Name name, const Descriptor& other) {
  cudnnBackendDescriptor_t handle = other.get();
  check_cudnn(cudnnBackendSetAttribute(get(), name, CUDNN_TYPE_BACKEND_DESCRIPTOR, 1, &handle));
  return *this;
}

std::size_t Descriptor::query(Name name, cudnnBackendAttributeType_t type, std::size_t most,
                              void* values) const {
  std::int64_t count = 0;
  check_cudnn(
      cudnnBackendGetAttribute(get(), name, type, static_cast<std::int64_t>(most), &count, values));
  return static_cast<std::size_t>(count);
}

}  // namespace dunlin::cuda
