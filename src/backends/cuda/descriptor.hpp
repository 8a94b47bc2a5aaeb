#pragma once

#include "backends/cuda/resources.hpp"

#include <cudnn_graph.h>

#include <array>
#include <cstdint>

namespace dunlin::cuda {

/// Throws, with cuDNN's own account of the failure.
void check_cudnn(cudnnStatus_t status);

/// An object of cuDNN's graph interface: set its attributes, finalize it, then use or query it.
class Descriptor {
 public:
  using Name = cudnnBackendAttributeName_t;

  explicit Descriptor(cudnnBackendDescriptorType_t type);

  cudnnBackendDescriptor_t get() const { return handle_.get(); }

  template <class T, std::size_t Count>
  Descriptor& set(Name name, const std::array<T, Count>& values) {
    check_cudnn(cudnnBackendSetAttribute(get(), name, type_of(values[0]), Count, values.data()));
    return *this;
  }
  Descriptor& set(Name name, const Descriptor& other);
  template <class T>
  Descriptor& set(Name name, const T& value) {
    return set(name, std::array{value});
  }

  /// False if cuDNN cannot do what it describes.
  bool try_to_finalize() { return cudnnBackendFinalize(get()) == CUDNN_STATUS_SUCCESS; }
  void finalize() { check_cudnn(cudnnBackendFinalize(get())); }

  /// Fills at most `most` values, and returns how many there are. Descriptors among them must have
  /// been created by the caller.
  std::size_t query(Name name, cudnnBackendAttributeType_t type, std::size_t most,
                    void* values) const;

 private:
  static auto type_of(std::int64_t /*value*/) { return CUDNN_TYPE_INT64; }
  static auto type_of(float /*value*/) { return CUDNN_TYPE_FLOAT; }
  static auto type_of(void* /*value*/) { return CUDNN_TYPE_VOID_PTR; }
  static auto type_of(cudnnHandle_t /*value*/) { return CUDNN_TYPE_HANDLE; }
  static auto type_of(cudnnDataType_t /*value*/) { return CUDNN_TYPE_DATA_TYPE; }
  static auto type_of(cudnnConvolutionMode_t /*value*/) { return CUDNN_TYPE_CONVOLUTION_MODE; }
  static auto type_of(cudnnBackendHeurMode_t /*value*/) { return CUDNN_TYPE_HEUR_MODE; }

  Owned<cudnnBackendDescriptor_t, cudnnBackendDestroyDescriptor> handle_;
};

}  // namespace dunlin::cuda
