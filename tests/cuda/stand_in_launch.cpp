#include "cuda/stand_in.hpp"

#include "backends/cuda/kernels/elements.hpp"
#include "backends/cuda/kernels/launch.hpp"

#include <cstring>

namespace dunlin::cuda {

// Threads run from last to first, which no kernel may mind.
template <class Kernel>
cudaError_t launch_each(cudaStream_t stream, std::size_t count, const Kernel& kernel) {
  static_assert(std::is_trivially_copyable_v<Kernel> && sizeof(Kernel) < 4000);
  return test::stand_in::enqueue(stream, [=] {
    for (std::size_t i = count; i-- > 0;) kernel(i);
  });
}

template <class Kernel>
cudaError_t launch_blocks(cudaStream_t stream, std::size_t blocks, const Kernel& kernel) {
  static_assert(std::is_trivially_copyable_v<Kernel> &&
                sizeof(typename Kernel::Shared) <= 48 << 10);
  return test::stand_in::enqueue(stream, [=] {
    for (std::size_t block = blocks; block-- > 0;) {
      typename Kernel::Shared shared;
      std::memset(&shared, 0xff, sizeof shared);
      for (unsigned i = block_threads; i-- > 0;) kernel.work({block, i}, shared);
      for (unsigned i = block_threads; i-- > 0;) kernel.gather({block, i}, shared);
    }
  });
}

}  // namespace dunlin::cuda

#include "backends/cuda/kernels/instances.hpp"
