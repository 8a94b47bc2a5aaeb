#include "backends/backend.hpp"

#include "backends/cpu/cpu_backend.hpp"
#include "backends/cuda/cuda_backend.hpp"
#include "base/choice.hpp"

namespace dunlin {

std::unique_ptr<Backend> make_backend(std::string_view device, Precision precision, int threads,
                                      GpuOptions gpu) {
  const bool on_gpu = choose<bool>("device", device, {{"cpu", false}, {"cuda", true}});
  return on_gpu ? cuda::make_backend(precision, threads, gpu)
                : cpu::make_backend(precision, threads);
}

}  // namespace dunlin
