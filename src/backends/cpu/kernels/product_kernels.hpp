#pragma once

#include "backends/cpu/lookahead.hpp"
#include "backends/cpu/matrix.hpp"

#include <cstdint>

namespace dunlin::cpu {

/// The products inside convolutions are many and small, and half of them have a transposed left
/// operand. This kernel costs nothing to call and reads that operand where it lies.
template <class T>
class ProductKernels {
 public:
  static constexpr std::size_t workspace_size = 1 << 18;

  virtual ~ProductKernels() = default;

  virtual bool suits(const Product<T>& product) const = 0;

  virtual void multiply(const Product<T>& product, T* workspace, Lookahead& lookahead) const = 0;

  /// Writes the bits of the nearest bf16 numbers, row after row.
  virtual void round_to_bf16(Matrix<const T> matrix, std::uint16_t* out) const = 0;
};

template <class T>
const ProductKernels<T>& product_kernels();

}  // namespace dunlin::cpu
