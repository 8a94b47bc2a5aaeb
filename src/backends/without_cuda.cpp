#include "backends/cuda/cuda_backend.hpp"

#include "base/fail.hpp"

namespace dunlin::cuda {

std::unique_ptr<Backend> make_backend(Precision /*precision*/, int /*threads*/,
                                      GpuOptions /*options*/) {
  refuse("--device cuda needs a build with CUDA, and this one has none; use the cuda preset");
}

}  // namespace dunlin::cuda
