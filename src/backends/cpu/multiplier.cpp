#include "backends/cpu/multiplier.hpp"

#include "backends/cpu/kernels/paired_kernels.hpp"
#include "backends/cpu/kernels/product_kernels.hpp"
#include "backends/cpu/kernels/skipping_kernels.hpp"
#include "base/lapack.hpp"

namespace dunlin::cpu {
namespace {

Matrix<const std::uint16_t> rounded(Matrix<const float> m, std::uint16_t* copy) {
  if (m.column_step != 1) return rounded(m.transposed(), copy).transposed();
  product_kernels<float>().round_to_bf16(m, copy);
  return {copy, m.rows, m.columns};
}

}  // namespace

void Multiplier::multiply(const Product<float>& product) {
  if (precision_ != Precision::bf16) return multiply_unrounded(product);
  const auto& [a, b, c, add, background] = product;
  const auto [left, right] = copies_.arrays<std::uint16_t>(a.rows * a.columns, b.rows * b.columns);
  onednn_.multiply(rounded(a, left), rounded(b, right), c, add);
}

void Multiplier::multiply_in_convolution(const Product<float>& product) {
  const PairedKernels& kernels = paired_kernels();
  if (!kernels.pays(product)) return multiply_unrounded(product);
  kernels.multiply(product, copies_.array<float>(PairedKernels::workspace_size), lookahead_);
}

void Multiplier::multiply_unrounded(const Product<float>& product) {
  if (const SkippingKernels& kernels = skipping_kernels(); kernels.pays(product)) {
    return kernels.multiply(product, copies_.array<float>(SkippingKernels::workspace_size),
                            lookahead_);
  }
  if (!multiply_in_tiles(product)) onednn_.multiply(product);
}

template <class T>
bool Multiplier::multiply_in_tiles(const Product<T>& product) {
  const ProductKernels<T>& kernels = product_kernels<T>();
  if (!kernels.suits(product)) return false;
  kernels.multiply(product, copies_.array<T>(ProductKernels<T>::workspace_size), lookahead_);
  return true;
}

void Multiplier::multiply(const Product<double>& product) {
  if (multiply_in_tiles(product)) return;
  const auto& [a, b, c, add, background] = product;
  const auto size = [](std::size_t value) { return static_cast<blasint>(value); };
  const auto by_rows = [](Matrix<const double> m) {
    return m.column_step == 1 && m.row_step >= m.columns;
  };
  const auto form = [&](auto m) { return by_rows(m) ? CblasNoTrans : CblasTrans; };
  const auto step = [&](auto m) { return size(by_rows(m) ? m.row_step : m.column_step); };
  cblas_dgemm(CblasRowMajor, form(a), form(b), size(c.rows), size(c.columns), size(a.columns), 1,
              a.data, step(a), b.data, step(b), add ? 1 : 0, c.data, size(c.row_step));
}

}  // namespace dunlin::cpu
