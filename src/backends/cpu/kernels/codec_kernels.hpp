#pragma once

#include <dunlin/compute/codec.hpp>

#include <vector>

namespace dunlin::cpu {

/// The messages of a Codec.
template <class T>
class CodecKernels {
 public:
  virtual ~CodecKernels() = default;

  /// `scratch` has room for `size` words.
  virtual void encode(Codec codec, const T* z, std::size_t size, std::uint32_t* message,
                      std::uint32_t* scratch) const = 0;

  /// z += scale × what the message stands for.
  virtual void add_decoded(Codec codec, const std::uint32_t* message, T scale, T* z,
                           std::size_t size) const = 0;
};

template <class T>
const CodecKernels<T>& codec_kernels();

}  // namespace dunlin::cpu
