#include "base/lapack.hpp"

#include <omp.h>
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

BlasThreads::BlasThreads(int threads)
    : openmp_before_(omp_get_max_threads()),
      changed_(threads != before_ ||
               (openblas_get_parallel() == OPENBLAS_OPENMP && threads != openmp_before_)) {
  if (changed_) openblas_set_num_threads(threads);
}

// An OpenBLAS that is built on OpenMP sets and follows OpenMP's number of threads too.
BlasThreads::~BlasThreads() {
  if (!changed_) return;
  openblas_set_num_threads(before_);
  omp_set_num_threads(openmp_before_);
}

}  // namespace dunlin
