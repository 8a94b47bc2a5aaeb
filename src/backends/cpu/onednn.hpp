#pragma once

#include "backends/cpu/matrix.hpp"

#include <cstdint>
#include <memory>

namespace dunlin::cpu {

/// The widest vectors that both the processor and ONEDNN_MAX_CPU_ISA allow.
enum class Vectors { baseline, avx2, avx512 };
Vectors widest_vectors();

bool has_bf16();
bool has_amx();

/// Products on the calling thread, by kernels that oneDNN generates once for each shape.
class OneDnn {
 public:
  OneDnn();
  ~OneDnn();
  OneDnn(const OneDnn&) = delete;
  OneDnn& operator=(const OneDnn&) = delete;

  void multiply(const Product<float>& product);

  /// The operands hold the bits of bf16 numbers.
  void multiply(Matrix<const std::uint16_t> a, Matrix<const std::uint16_t> b, Matrix<float> c,
                bool add);

 private:
  class Cache;
  std::unique_ptr<Cache> cache_;
};

}  // namespace dunlin::cpu
