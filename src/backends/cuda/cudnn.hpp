#pragma once

#include "backends/cuda/convolution_graph.hpp"
#include "backends/cuda/gpu.hpp"

#include <vector>

namespace dunlin::cuda {

/// Convolutions by cuDNN. Each takes the first engine of cuDNN's heuristics that is deterministic
/// and keeps the precision. No choice depends on a timing, so results repeat to the bit.
class Cudnn {
 public:
  Cudnn(Gpu& gpu, Precision precision);
  ~Cudnn();
  Cudnn(const Cudnn&) = delete;
  Cudnn& operator=(const Cudnn&) = delete;

  /// Whether there is an engine for it. The first call chooses one, and reserves its workspace.
  bool supports(const Convolution& convolution);

  /// Overwrites the result of a supported convolution. The tensors are in the order of their ids.
  void run(const Convolution& convolution, std::array<const void*, 3> tensors);

 private:
  struct Plan;

  const Plan& plan_for(const Convolution& convolution);
  bool choose_engine(Plan& plan, cudnnBackendHeurMode_t mode);

  Gpu& gpu_;
  Precision precision_;
  Owned<cudnnHandle_t, cudnnDestroy> handle_;
  std::vector<std::unique_ptr<Plan>> plans_;
  DeviceMemory workspace_;
};

}  // namespace dunlin::cuda
