#include "base/lapack.hpp"

#include <sys/mman.h>

#include <new>
#include <vector>

extern "C" void* blas_memory_alloc(int);
extern "C" void blas_memory_free(void*);

namespace dunlin {

void reserve_blas_buffers(int callers) {
  constexpr std::size_t buffer_bytes = 130 << 20;
  const std::size_t bytes = callers * buffer_bytes;
  void* room = mmap(nullptr, bytes, PROT_READ | PROT_WRITE,
                    MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (room == MAP_FAILED) throw std::bad_alloc();
  munmap(room, bytes);
  std::vector<void*> buffers(callers);
  for (void*& buffer : buffers) buffer = blas_memory_alloc(0);
  for (void* buffer : buffers) blas_memory_free(buffer);
}

}  // namespace dunlin
