#pragma once

#include "backends/cuda/blas.hpp"
#include "backends/cuda/cudnn.hpp"

namespace dunlin::cuda {

/// What the operations share. They run one after another, so one set of working spaces serves all.
struct Workshop {
  Workshop(Gpu& device, Precision precision)
      : gpu(device), blas(device, precision), cudnn(device, precision) {}

  Gpu& gpu;
  Blas blas;
  Cudnn cudnn;
  DeviceMemory in;       ///< what a linear map takes...
  DeviceMemory of_in;    ///< ...and the gradient there
  DeviceMemory of_out;   ///< the gradient inside an outlet
  DeviceMemory mapped;   ///< what is pooled, or the gradient there
  DeviceMemory operand;  ///< for the linear map itself
};

}  // namespace dunlin::cuda
