#pragma once

// Without these, lapacke.h includes C's <complex.h>, whose macro I breaks C++ headers.
#include <complex>
#define lapack_complex_float std::complex<float>
#define lapack_complex_double std::complex<double>

#include <cblas.h>
#include <lapacke.h>

namespace dunlin {

/// OpenBLAS tries for ever if it cannot map a buffer, as under ulimit -v. This has it take, and
/// keep, those of so many calling threads while there is room, or throws std::bad_alloc.
void reserve_blas_buffers(int callers);

/// Sets the number of OpenBLAS's threads, and gives the host program its own back.
class BlasThreads {
 public:
  explicit BlasThreads(int threads);
  ~BlasThreads();
  BlasThreads(const BlasThreads&) = delete;
  BlasThreads& operator=(const BlasThreads&) = delete;

 private:
  int before_ = openblas_get_num_threads();
  int openmp_before_;
  bool changed_;
};

}  // namespace dunlin
