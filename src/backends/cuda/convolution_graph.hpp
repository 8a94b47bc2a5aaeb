#pragma once

#include "backends/cuda/descriptor.hpp"
#include "backends/cuda/kernels/image_kernels.hpp"

#include <vector>

namespace dunlin::cuda {

/// One pass of a convolution of some images, named by the tensor that it computes from the others.
struct Convolution {
  enum Tensor : std::int64_t { input, weights, output };

  Windows windows;
  std::size_t samples = 0;
  Tensor result = output;

  bool operator==(const Convolution&) const = default;
};

/// That pass in cuDNN's terms: NHWC images and OHWI weights of one type, aligned to 16 bytes, with
/// sums in f32. A tensor's id is its Convolution::Tensor.
struct ConvolutionGraph {
  ConvolutionGraph(const Convolution& convolution, Precision precision);

  std::array<Descriptor, 3> tensors;
  Descriptor windows;
  Descriptor operation;
};

/// Of the engine configurations that finalized heuristics offer, those that are deterministic and
/// keep the precision, best first.
std::vector<Descriptor> exact_engines(const Descriptor& heuristics, Precision precision);

}  // namespace dunlin::cuda
