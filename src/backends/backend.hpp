#pragma once

#include <dunlin/compute/device.hpp>

#include "dictionary/kernels.hpp"
#include "nn/kernels.hpp"

#include <memory>
#include <string_view>

namespace dunlin {

/// Everything that depends on the kind of processor.
class Backend : public Device, public nn::Kernels, public dictionary::Kernels {
 public:
  /// The host memory that its vectors and workspaces need once they are in use.
  virtual std::size_t reserved_bytes() const = 0;
};

struct GpuOptions {
  int node_rank = 0;    ///< modulo the number of GPUs, the one to use
  bool checked = true;  ///< whether it, and each network on it, must first agree with the CPU
};

std::unique_ptr<Backend> make_backend(std::string_view device, Precision precision, int threads,
                                      GpuOptions gpu = {});

}  // namespace dunlin
