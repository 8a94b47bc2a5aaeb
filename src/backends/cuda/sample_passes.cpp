#include "backends/cuda/sample_passes.hpp"

#include "backends/cuda/kernels/vector_kernels.hpp"

namespace dunlin::cuda {
namespace {

using dictionary::CodeSums;

/// The samples go through in blocks, so that the codes need little memory.
template <class T>
class GpuPasses final : public dictionary::SamplePasses {
 public:
  GpuPasses(Workshop& shop, std::size_t n) : shop_(shop), n_(n) {}

  void l4_gradient(const Vector& samples, Range rows, const Vector& a, Vector& g) override {
    sum_blocks(samples, rows, Matrix(a.data<T>(), n_, n_).transposed(), g,
               [&](const Matrix& y, T* codes) {
                 shop_.gpu.each(y.rows * n_, Cube<T>{codes});
                 add_product(codes, y, g.data<T>());
               });
  }

  void code_sums(const Vector& samples, Range rows, const Vector& coder, Vector& sums) override {
    const T* offsets = coder.data<T>() + n_ * n_;
    const bool with_gram = sums.size() == CodeSums::rows(n_, true) * n_;
    T* products = sums.data<T>() + CodeSums::products * n_;
    sum_blocks(samples, rows, {coder.data<T>(), n_, n_}, sums, [&](const Matrix& y, T* codes) {
      shop_.gpu.sum({y.rows, n_}, Threshold<T>{{}, codes, offsets, offsets + n_},
                    Store<T, 4>{{}, sums.data<T>(), {CodeSums::samples, n_}, /*add=*/true});
      add_product(codes, y, products);
      if (with_gram) add_product(codes, {codes, y.rows, n_}, products + n_ * n_);
    });
  }

 private:
  /// Clears the total, and calls add(y, y × coder) for each block y.
  template <class Add>
  void sum_blocks(const Vector& samples, Range rows, const Matrix& coder, Vector& total,
                  const Add& add) {
    const std::size_t block = std::min<std::size_t>(1 << 16, (1 << 26) / n_);
    T* codes = shop_.operand.array<T>(std::min(block, rows.size) * n_);
    shop_.gpu.clear(total.data(), total.size() * sizeof(T));
    for (std::size_t first = rows.first; first < rows.end(); first += block) {
      const Matrix y(samples.data<T>() + first * n_, rows.piece(first, block).size, n_);
      shop_.blas.multiply(y, coder, codes);
      add(y, codes);
    }
  }

  /// sum += codesᵀ y
  void add_product(const T* codes, const Matrix& y, T* sum) {
    shop_.blas.multiply(Matrix(codes, y.rows, n_).transposed(), y, sum, /*add=*/true);
  }

  Workshop& shop_;
  std::size_t n_;
};

}  // namespace

template <class T>
std::unique_ptr<dictionary::SamplePasses> make_sample_passes(Workshop& shop, std::size_t n) {
  return std::make_unique<GpuPasses<T>>(shop, n);
}

template std::unique_ptr<dictionary::SamplePasses> make_sample_passes<float>(Workshop&,
                                                                             std::size_t);
template std::unique_ptr<dictionary::SamplePasses> make_sample_passes<double>(Workshop&,
                                                                              std::size_t);

}  // namespace dunlin::cuda
