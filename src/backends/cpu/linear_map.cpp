#include "backends/cpu/linear_map.hpp"

#include "backends/cpu/kernels/vector_kernels.hpp"

#include <algorithm>
#include <type_traits>

namespace dunlin::cpu {
namespace {

template <class T>
class Identity final : public LinearMap<T> {
 public:
  explicit Identity(Shape shape) : size_(shape.size()) {}

  std::size_t chunk() const override { return ceil_div(Team::vector_grain, size_); }

  void forward(Worker& /*worker*/, std::size_t images, const T* /*weights*/, const T* in,
               T* out) const override {
    std::copy_n(in, images * size_, out);
  }

  void backward(Worker& /*worker*/, const MapGradient<T>& job) const override {
    if (job.of_in != nullptr) std::copy_n(job.of_out, job.images * size_, job.of_in);
  }

 private:
  std::size_t size_;
};

/// Each channel's mean over the image.
template <class T>
class Average final : public LinearMap<T> {
 public:
  explicit Average(Shape shape) : shape_(shape), share_(1 / static_cast<T>(shape.pixels())) {}

  void forward(Worker& /*worker*/, std::size_t images, const T* /*weights*/, const T* in,
               T* out) const override {
    const std::size_t channels = shape_.channels;
    std::fill_n(out, images * channels, 0);
    for (std::size_t pixel = 0; pixel < images * shape_.pixels(); ++pixel) {
      vector_kernels<T>().add(in + pixel * channels, out + pixel / shape_.pixels() * channels,
                              channels);
    }
    for (std::size_t i = 0; i < images * channels; ++i) out[i] *= share_;
  }

  void backward(Worker& /*worker*/, const MapGradient<T>& job) const override {
    if (job.of_in == nullptr) return;
    const std::size_t channels = shape_.channels;
    for (std::size_t pixel = 0; pixel < job.images * shape_.pixels(); ++pixel) {
      const T* of_mean = job.of_out + pixel / shape_.pixels() * channels;
      for (std::size_t c = 0; c < channels; ++c)
        job.of_in[pixel * channels + c] = share_ * of_mean[c];
    }
  }

 private:
  Shape shape_;
  T share_;
};

}  // namespace

template <class T>
std::unique_ptr<LinearMap<T>> make_linear_map(Team& team, const nn::Operation& operation,
                                              std::size_t capacity) {
  using Kind = nn::Operation::Kind;
  if (operation.kind == Kind::identity) return std::make_unique<Identity<T>>(operation.in.shape);
  if (operation.kind == Kind::average) return std::make_unique<Average<T>>(operation.in.shape);
  if constexpr (std::is_same_v<T, float>) {
    // Without AMX, bf16 at best doubles the rate: less than Winograd's form gains in f32, and too
    // little to repay rounding the operands of a narrow layer.
    const bool winograd = winograd_pays(operation, capacity);
    const std::size_t inputs = operation.in.shape.channels;
    if (team.precision() == Precision::bf16 &&
        (has_amx() ? inputs >= 16 : inputs >= 64 && !winograd)) {
      return make_bf16_convolution(team, operation, capacity);
    }
    if (winograd) return make_winograd_convolution(operation);
  }
  return make_direct_convolution<T>(operation);
}

template std::unique_ptr<LinearMap<float>> make_linear_map(Team&, const nn::Operation&,
                                                           std::size_t);
template std::unique_ptr<LinearMap<double>> make_linear_map(Team&, const nn::Operation&,
                                                            std::size_t);

}  // namespace dunlin::cpu
