#include "backends/cpu/dictionary_passes.hpp"

#include "backends/cpu/kernels/image_kernels.hpp"
#include "backends/cpu/kernels/vector_kernels.hpp"

namespace dunlin::cpu {
namespace {

using dictionary::CodeSums;

/// All products and the map between them meet a block of samples while it is in the cache, so
/// memory is read once and the codes are never stored.
template <class T>
class BlockedPasses final : public dictionary::SamplePasses {
 public:
  /// A first block has oneDNN generate its kernels. Zeros would be skipped.
  BlockedPasses(Team& team, std::size_t n) : team_(team), n_(n) {
    const Memory ones((block + n) * n * sizeof(T));
    T* data = reinterpret_cast<T*>(ones.data());
    std::fill_n(data, block * n, 1);
    team_.alone([&](Worker& worker) {
      add_cubes(worker, operand(data, block, n), data, data + block * n);
    });
  }

  void l4_gradient(const Vector& samples, Range rows, const Vector& a, Vector& g) override {
    T* a_transposed = team_.shared().array<T>(n_ * n_);
    image_kernels<T>().transpose(operand(a.data<T>(), n_, n_), {a_transposed, n_, n_});
    sum_blocks(samples, rows, g, [&](Worker& worker, Matrix<const T> y, T* sum) {
      add_cubes(worker, y, a_transposed, sum);
    });
  }

  void code_sums(const Vector& samples, Range rows, const Vector& coder, Vector& sums) override {
    const T* offsets = coder.data<T>() + n_ * n_;
    const bool with_gram = sums.size() == CodeSums::rows(n_, true) * n_;
    sum_blocks(samples, rows, sums, [&](Worker& worker, Matrix<const T> y, T* sum) {
      T* codes = codes_of(worker, y, coder.data<T>());
      vector_kernels<T>().threshold({codes, y.rows, n_}, offsets, offsets + n_, sum);
      T* products = sum + CodeSums::products * n_;
      add_product(worker, codes, y, products);
      if (with_gram) add_product(worker, codes, operand(codes, y.rows, n_), products + n_ * n_);
    });
  }

 private:
  static constexpr std::size_t block = 256;

  template <class Add>
  void sum_blocks(const Vector& samples, Range rows, Vector& total, const Add& add) {
    std::fill_n(total.data<T>(), total.size(), 0);
    const std::size_t count = team_.split(rows, block, [&](Worker& worker, Range part) {
      T* sum = worker.index == 0 ? total.data<T>() : worker.partial.array<T>(total.size());
      if (worker.index > 0) std::fill_n(sum, total.size(), 0);
      for (std::size_t first = part.first; first < part.end(); first += block) {
        add(worker, operand(samples.data<T>() + first * n_, part.piece(first, block).size, n_),
            sum);
      }
    });
    team_.add_partials(count, total.data<T>(), total.size());
  }

  T* codes_of(Worker& worker, Matrix<const T> y, const T* coder) const {
    T* codes = worker.chunk.array<T>(block * n_);
    worker.multiply(Product<T>{y, operand(coder, n_, n_), {codes, y.rows, n_}});
    return codes;
  }

  /// sum += codesᵀ y
  void add_product(Worker& worker, const T* codes, Matrix<const T> y, T* sum) const {
    worker.multiply(Product<T>{operand(codes, y.rows, n_).transposed(), y, {sum, n_, n_}, true});
  }

  void add_cubes(Worker& worker, Matrix<const T> y, const T* a_transposed, T* sum) const {
    T* codes = codes_of(worker, y, a_transposed);
    vector_kernels<T>().cube(codes, y.rows * n_);
    add_product(worker, codes, y, sum);
  }

  Team& team_;
  std::size_t n_;
};

}  // namespace

template <class T>
std::unique_ptr<dictionary::SamplePasses> make_sample_passes(Team& team, std::size_t n) {
  return std::make_unique<BlockedPasses<T>>(team, n);
}

template std::unique_ptr<dictionary::SamplePasses> make_sample_passes<float>(Team&, std::size_t);
template std::unique_ptr<dictionary::SamplePasses> make_sample_passes<double>(Team&, std::size_t);

}  // namespace dunlin::cpu
