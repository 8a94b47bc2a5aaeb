#pragma once

#include "backends/cuda/gpu.hpp"

#include <cublas_v2.h>

namespace dunlin::cuda {

/// A matrix on the device, stored row after row, or its transpose.
struct Matrix {
  template <class S>
  Matrix(const S* elements, std::size_t stored_rows, std::size_t stored_columns)
      : data(elements),
        type(std::is_same_v<S, Bf16>    ? CUDA_R_16BF
             : std::is_same_v<S, float> ? CUDA_R_32F
                                        : CUDA_R_64F),
        rows(stored_rows),
        columns(stored_columns),
        pitch(stored_columns) {}

  Matrix transposed() const {
    Matrix other = *this;
    std::swap(other.rows, other.columns);
    other.operation = operation == CUBLAS_OP_N ? CUBLAS_OP_T : CUBLAS_OP_N;
    return other;
  }

  const void* data;
  cudaDataType type;
  std::size_t rows;
  std::size_t columns;
  std::size_t pitch;
  cublasOperation_t operation = CUBLAS_OP_N;
};

/// Products by cuBLAS. Sums are in f32 or f64, and f32 never means TF32.
class Blas {
 public:
  Blas(Gpu& gpu, Precision precision);

  /// c = ab, or c += ab. The operands are of one type, and c of that or of its Real.
  template <class S>
  void multiply(const Matrix& a, const Matrix& b, S* c, bool add = false) {
    multiply_into(a, b, c, Matrix(c, a.rows, b.columns).type, add);
  }

 private:
  void multiply_into(const Matrix& a, const Matrix& b, void* c, cudaDataType type, bool add);

  Gpu& gpu_;
  Precision precision_;
  Owned<cublasHandle_t, cublasDestroy> handle_;
};

}  // namespace dunlin::cuda
