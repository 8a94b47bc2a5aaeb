#include "backends/cpu/linear_map.hpp"

#include "backends/cpu/kernels/image_kernels.hpp"

#include <algorithm>

namespace dunlin::cpu {
namespace {

/// out = P Wᵀ, ∂Wᵀ = Pᵀ ∂out and ∂P = ∂out W, where each row of P is a window of the input.
template <class T>
class DirectConvolution final : public LinearMap<T> {
 public:
  explicit DirectConvolution(const nn::Operation& op)
      : windows_{op.in.shape, op.mapped, op.side, op.stride},
        inputs_(windows_.size()),
        outputs_(op.mapped.channels) {}

  std::size_t chunk() const override {
    return std::max<std::size_t>(1, block() / windows_.out.pixels());
  }

  std::size_t form_size() const override { return outputs_ * inputs_; }

  const T* forward_weights(Team& team, const T* weights) const override {
    const Matrix<T> transposed{team.shared().array<T>(form_size()), inputs_, outputs_};
    transpose(team, operand(weights, outputs_, inputs_), transposed, /*add=*/false);
    return transposed.data;
  }

  void store_gradient(Team& team, const T* form, T* g, bool add) const override {
    transpose(team, operand(form, inputs_, outputs_), {g, outputs_, inputs_}, add);
  }

  void forward(Worker& worker, std::size_t images, const T* weights, const T* in,
               T* out) const override {
    for_blocks(worker, images, in, [&](Range rows, Matrix<const T> patches, T* /*scratch*/) {
      worker.multiply_in_convolution(
          Product<T>{patches,
                     operand(weights, inputs_, outputs_),
                     {out + rows.first * outputs_, rows.size, outputs_}});
    });
  }

  void backward(Worker& worker, const MapGradient<T>& job) const override {
    const bool folds = job.of_in != nullptr && !pointwise();
    if (folds) std::fill_n(job.of_in, job.images * windows_.in.size(), 0);
    for_blocks(worker, job.images, job.in, [&](Range rows, Matrix<const T> patches, T* scratch) {
      const auto of_out = operand(job.of_out + rows.first * outputs_, rows.size, outputs_);
      worker.multiply_in_convolution(Product<T>{patches.transposed(),
                                                of_out,
                                                {job.of_weights, inputs_, outputs_},
                                                job.add || rows.first > 0});
      if (job.of_in == nullptr) return;
      T* of_patches = folds ? scratch : job.of_in + rows.first * inputs_;
      worker.multiply_in_convolution(Product<T>{
          of_out, operand(job.weights, outputs_, inputs_), {of_patches, rows.size, inputs_}});
      if (folds) image_kernels<T>().fold(windows_, rows, of_patches, job.of_in);
    });
  }

 private:
  static void transpose(Team& team, Matrix<const T> from, Matrix<T> to, bool add) {
    team.split({0, from.columns}, 64, [&](Worker& /*worker*/, Range part) {
      image_kernels<T>().transpose(from.some_columns(part), to.some_rows(part), add);
    });
  }

  /// Then the windows are the input itself.
  bool pointwise() const { return windows_.side == 1 && windows_.stride == 1; }

  /// The windows to take at once: enough to repay reading the weights.
  std::size_t block() const {
    return 96 * std::clamp<std::size_t>(std::min(inputs_, outputs_) / 64, 1, 4);
  }

  template <class Body>
  void for_blocks(Worker& worker, std::size_t images, const T* in, const Body& body) const {
    const Range all{0, images * windows_.out.pixels()};
    T* scratch = pointwise() ? nullptr : worker.operand.array<T>(block() * inputs_);
    for (std::size_t first = 0; first < all.size; first += block()) {
      const Range rows = all.piece(first, block());
      if (!pointwise()) image_kernels<T>().unfold(windows_, rows, in, scratch);
      body(rows, operand(pointwise() ? in + first * inputs_ : scratch, rows.size, inputs_),
           scratch);
    }
  }

  Windows windows_;
  std::size_t inputs_;
  std::size_t outputs_;
};

}  // namespace

template <class T>
std::unique_ptr<LinearMap<T>> make_direct_convolution(const nn::Operation& operation) {
  return std::make_unique<DirectConvolution<T>>(operation);
}

template std::unique_ptr<LinearMap<float>> make_direct_convolution(const nn::Operation&);
template std::unique_ptr<LinearMap<double>> make_direct_convolution(const nn::Operation&);

}  // namespace dunlin::cpu
