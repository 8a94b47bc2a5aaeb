#include "backends/cuda/linear_map.hpp"

namespace dunlin::cuda {
namespace {

template <class A>
class IdentityMap final : public LinearMap<A> {
 public:
  IdentityMap(Gpu& gpu, Shape shape) : gpu_(gpu), size_(shape.size()) {}

  void forward(std::size_t samples, const Real<A>* /*weights*/, const A* in, A* out) override {
    gpu_.each(samples * size_, Convert<A, A>{in, out});
  }

  void backward(const MapGradient<A>& job) override {
    if (job.of_in != nullptr) forward(job.samples, nullptr, job.of_out, job.of_in);
  }

 private:
  Gpu& gpu_;
  std::size_t size_;
};

template <class A>
class AverageMap final : public LinearMap<A> {
 public:
  AverageMap(Gpu& gpu, Shape shape) : gpu_(gpu), shape_(shape) {}

  void forward(std::size_t samples, const Real<A>* /*weights*/, const A* in, A* out) override {
    gpu_.each(samples * shape_.channels, Average<A>{shape_, in, out});
  }

  void backward(const MapGradient<A>& job) override {
    if (job.of_in == nullptr) return;
    gpu_.each(job.samples * shape_.size(), Spread<A>{shape_, job.of_out, job.of_in});
  }

 private:
  Gpu& gpu_;
  Shape shape_;
};

/// A convolution, or a dense layer as one over a single pixel. Where each window is one pixel, a
/// pass is one product. Others go to cuDNN, or failing that to products with the matrix of windows.
template <class A>
class WeightedMap final : public LinearMap<A> {
 public:
  WeightedMap(Workshop& shop, const Windows& windows, std::size_t capacity, bool needs_of_in)
      : shop_(shop),
        windows_(windows),
        pointwise_(windows.side == 1 && windows.stride == 1),
        weights_(memory_.array<A>(weight_count())) {
    // Engines are chosen and space is taken now, so that a run that cannot fit is refused.
    for (const auto result : {Convolution::input, Convolution::weights, Convolution::output}) {
      if (pointwise_ || (result == Convolution::input && !needs_of_in)) continue;
      shop.operand.array<A>(on_cudnn(capacity, result) ? weight_count() : patch_count(capacity));
    }
  }

  // The copy has the type of the activations, and is aligned, as a part of x need not be.
  void forward(std::size_t samples, const Real<A>* weights, const A* in, A* out) override {
    shop_.gpu.each(weight_count(), Convert<Real<A>, A>{weights, weights_});
    if (on_cudnn(samples, Convolution::output)) {
      return shop_.cudnn.run({windows_, samples, Convolution::output}, {in, weights_, out});
    }
    shop_.blas.multiply(patches_of(samples, in), weight_matrix().transposed(), out);
  }

  void backward(const MapGradient<A>& job) override {
    const Matrix of_out(job.of_out, job.samples * windows_.out.pixels(), windows_.out.channels);
    differentiate_weights(job, of_out);
    if (job.of_in != nullptr) differentiate_input(job, of_out);
  }

 private:
  void differentiate_weights(const MapGradient<A>& job, const Matrix& of_out) {
    if (!on_cudnn(job.samples, Convolution::weights)) {
      return shop_.blas.multiply(of_out.transposed(), patches_of(job.samples, job.in),
                                 job.of_weights, job.add);
    }
    A* gradient = shop_.operand.array<A>(weight_count());
    shop_.cudnn.run({windows_, job.samples, Convolution::weights}, {job.in, gradient, job.of_out});
    shop_.gpu.each(weight_count(), Convert<A, Real<A>>{gradient, job.of_weights, job.add});
  }

  void differentiate_input(const MapGradient<A>& job, const Matrix& of_out) {
    if (pointwise_) return shop_.blas.multiply(of_out, weight_matrix(), job.of_in);
    if (on_cudnn(job.samples, Convolution::input)) {
      return shop_.cudnn.run({windows_, job.samples, Convolution::input},
                             {job.of_in, weights_, job.of_out});
    }
    A* patches = shop_.operand.array<A>(patch_count(job.samples));
    shop_.blas.multiply(of_out, weight_matrix(), patches);
    shop_.gpu.each(job.samples * windows_.in.size(), Fold<A>{windows_, patches, job.of_in});
  }

  Matrix patches_of(std::size_t samples, const A* in) {
    const Shape shape = windows_.patches();
    if (pointwise_) return {in, samples * shape.pixels(), shape.channels};
    A* patches = shop_.operand.array<A>(patch_count(samples));
    shop_.gpu.each(patch_count(samples), Unfold<A>{windows_, in, patches});
    return {patches, samples * shape.pixels(), shape.channels};
  }

  bool on_cudnn(std::size_t samples, Convolution::Tensor result) const {
    return !pointwise_ && shop_.cudnn.supports({windows_, samples, result});
  }

  std::size_t patch_count(std::size_t samples) const { return samples * windows_.patches().size(); }
  std::size_t weight_count() const { return windows_.out.channels * windows_.patches().channels; }
  Matrix weight_matrix() const {
    return {weights_, windows_.out.channels, windows_.patches().channels};
  }

  Workshop& shop_;
  Windows windows_;
  bool pointwise_;
  DeviceMemory memory_;
  A* weights_;
};

}  // namespace

template <class A>
std::unique_ptr<LinearMap<A>> make_linear_map(Workshop& shop, const nn::Operation& operation,
                                              std::size_t capacity) {
  using Kind = nn::Operation::Kind;
  Shape in = operation.in.shape;
  if (operation.kind == Kind::identity) return std::make_unique<IdentityMap<A>>(shop.gpu, in);
  if (operation.kind == Kind::average) return std::make_unique<AverageMap<A>>(shop.gpu, in);
  if (operation.kind == Kind::dense) in = {.channels = in.size()};
  const Windows windows{in, operation.mapped, operation.side, operation.stride};
  return std::make_unique<WeightedMap<A>>(shop, windows, capacity,
                                          operation.in.gradient.has_value());
}

template std::unique_ptr<LinearMap<float>> make_linear_map(Workshop&, const nn::Operation&,
                                                           std::size_t);
template std::unique_ptr<LinearMap<double>> make_linear_map(Workshop&, const nn::Operation&,
                                                            std::size_t);
template std::unique_ptr<LinearMap<Bf16>> make_linear_map(Workshop&, const nn::Operation&,
                                                          std::size_t);

}  // namespace dunlin::cuda
