#include "backends/cuda/blas.hpp"

#include "base/fail.hpp"

#include <climits>

namespace dunlin::cuda {
namespace {

void check_blas(cublasStatus_t status) {
  if (status != CUBLAS_STATUS_SUCCESS)
    fail("cuBLAS cannot start: {}", cublasGetStatusString(status));
}

int blas_count(std::size_t count) {
  if (count > INT_MAX) refuse("a batch of {} pixels is too large for a GPU", count);
  return static_cast<int>(count);
}

}  // namespace

Blas::Blas(Gpu& gpu, Precision precision) : gpu_(gpu), precision_(precision) {
  cublasHandle_t handle = nullptr;
  check_blas(cublasCreate(&handle));
  handle_.reset(handle);
  check_blas(cublasSetStream(handle, gpu.stream()));
  // The default mode, but the parts of a long sum are not rounded to bf16 before they are added.
  check_blas(cublasSetMathMode(handle, CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION));
}

// cuBLAS stores column after column, so it sees each matrix transposed, and computes cᵀ = bᵀaᵀ.
void Blas::multiply_into(const Matrix& a, const Matrix& b, void* c, cudaDataType type, bool add) {
  const bool rounds = precision_ == Precision::bf16 && a.type == CUDA_R_32F;
  const cublasComputeType_t compute = precision_ == Precision::f64 ? CUBLAS_COMPUTE_64F
                                      : rounds                     ? CUBLAS_COMPUTE_32F_FAST_16BF
                                                                   : CUBLAS_COMPUTE_32F;
  const cublasStatus_t status = with_element_type(precision_, [&]<class T>(T /*zero*/) {
    const T alpha = 1;
    const T beta = add ? 1 : 0;
    return cublasGemmEx(handle_.get(), b.operation, a.operation, blas_count(b.columns),
                        blas_count(a.rows), blas_count(a.columns), &alpha, b.data, b.type,
                        blas_count(b.pitch), a.data, a.type, blas_count(a.pitch), &beta, c, type,
                        blas_count(b.columns), compute, CUBLAS_GEMM_DEFAULT);
  });
  if (status != CUBLAS_STATUS_SUCCESS) gpu_.note("cuBLAS", cublasGetStatusString(status));
}

}  // namespace dunlin::cuda
