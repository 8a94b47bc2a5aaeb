#include "backends/cpu/l4_gradient.hpp"

#include "backends/cpu/kernels/image_kernels.hpp"
#include "backends/cpu/kernels/vector_kernels.hpp"

namespace dunlin::cpu {
namespace {

/// Both products and the cube meet a block of samples while it is in the cache, so memory is read
/// once and the codes AY are never stored.
template <class T>
class BlockedGradient final : public dictionary::L4Gradient {
 public:
  /// A first block, of zeros, has oneDNN generate its kernels.
  BlockedGradient(Team& team, std::size_t n) : team_(team), n_(n) {
    const Memory zeros((block + n) * n * sizeof(T));
    T* data = reinterpret_cast<T*>(zeros.data());
    team_.alone([&](Worker& worker) {
      add_block(worker, operand(data, block, n), data, data + block * n);
    });
  }

  void compute(const Vector& samples, Range rows, const Vector& a, Vector& g) override {
    T* a_transposed = team_.shared().array<T>(n_ * n_);
    image_kernels<T>().transpose(operand(a.data<T>(), n_, n_), {a_transposed, n_, n_});
    std::fill_n(g.data<T>(), n_ * n_, 0);
    const std::size_t count = team_.split(rows, block, [&](Worker& worker, Range part) {
      T* sum = worker.index == 0 ? g.data<T>() : worker.partial.array<T>(n_ * n_);
      if (worker.index > 0) std::fill_n(sum, n_ * n_, 0);
      for (std::size_t first = part.first; first < part.end(); first += block) {
        const std::size_t size = part.piece(first, block).size;
        add_block(worker, operand(samples.data<T>() + first * n_, size, n_), a_transposed, sum);
      }
    });
    team_.add_partials(count, g.data<T>(), n_ * n_);
  }

 private:
  static constexpr std::size_t block = 256;

  void add_block(Worker& worker, Matrix<const T> y, const T* a_transposed, T* sum) const {
    T* codes = worker.chunk.array<T>(block * n_);
    worker.multiply(Product<T>{y, operand(a_transposed, n_, n_), {codes, y.rows, n_}});
    vector_kernels<T>().cube(codes, y.rows * n_);
    worker.multiply(Product<T>{operand(codes, y.rows, n_).transposed(), y, {sum, n_, n_}, true});
  }

  Team& team_;
  std::size_t n_;
};

}  // namespace

template <class T>
std::unique_ptr<dictionary::L4Gradient> make_l4_gradient(Team& team, std::size_t n) {
  return std::make_unique<BlockedGradient<T>>(team, n);
}

template std::unique_ptr<dictionary::L4Gradient> make_l4_gradient<float>(Team&, std::size_t);
template std::unique_ptr<dictionary::L4Gradient> make_l4_gradient<double>(Team&, std::size_t);

}  // namespace dunlin::cpu
