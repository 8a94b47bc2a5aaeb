#pragma once

#include <dunlin/compute/device.hpp>

#include "backends/cpu/matrix.hpp"
#include "data/inputs.hpp"

#include <span>

namespace dunlin::cpu {

/// A Term on the host, and not a mapped one. The neighbours' copies lie `pitch` apart.
template <class T>
struct HostTerm {
  Term::Kind kind = Term::Kind::plain;
  T scale = 1;
  const T* z = nullptr;
  const T* copies = nullptr;
  std::size_t pitch = 0;
  std::span<const double> weights = {};
  T own_scale = scale;  ///< of z itself
  const T* other = nullptr;
  T offset = 0;
};

/// Passes over flat arrays.
template <class T>
class VectorKernels {
 public:
  virtual ~VectorKernels() = default;

  /// result = Σ terms, in one pass.
  virtual void combine(std::span<const HostTerm<T>> terms, T* result, std::size_t size) const = 0;

  virtual void add(const T* z, T* result, std::size_t size) const = 0;
  virtual void cube(T* z, std::size_t size) const = 0;
  /// Adds each column's offset, and zeroes what is then under its threshold. The first four rows of
  /// `sums` gain what was kept, what was dropped, its magnitude, and its count.
  virtual void threshold(Matrix<T> codes, const T* offsets, const T* thresholds, T* sums) const = 0;

  virtual double sum_of_squares(const T* z, std::size_t size) const = 0;
  virtual double add_penalty(const T* x, Penalty penalty, T* g, std::size_t size) const = 0;

  /// Writes the standardised rows end to end.
  virtual void gather(const Inputs& inputs, std::span<const std::size_t> rows, T* out) const = 0;
};

template <class T>
const VectorKernels<T>& vector_kernels();

}  // namespace dunlin::cpu
