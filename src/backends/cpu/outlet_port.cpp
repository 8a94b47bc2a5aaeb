#include "backends/cpu/ports.hpp"

#include "backends/cpu/kernels/image_kernels.hpp"
#include "backends/formulas.hpp"

namespace dunlin::cpu {

template <class T>
OutletPort<T>::OutletPort(const nn::Operation& operation, std::size_t workers)
    : out_(operation.out), mapped_(operation.mapped), sums_(2 * mapped_.channels, workers) {}

template <class T>
T* OutletPort<T>::at(const nn::Pass& pass, nn::Buffer buffer, Range images) const {
  return pass.at<T>(buffer) + images.first * out_.shape.size();
}

template <class T>
void OutletPort<T>::announce(const nn::Pass& pass, Range images, Direction direction,
                             Lookahead& lookahead) const {
  const std::size_t size = images.size * out_.shape.size();
  if (out_.pool_choices) lookahead.add(at(pass, *out_.pool_choices, images), size);
  if (direction == Direction::backward) lookahead.add(at(pass, out_.gradient, images), size);
  lookahead.add(at(pass, out_.values, images), size);
}

template <class T>
T* OutletPort<T>::destination(const nn::Pass& pass, Range images, T* scratch) const {
  return out_.pool_choices ? scratch : at(pass, out_.values, images);
}

template <class T>
void OutletPort<T>::forward(const nn::Pass& pass, Range images, std::size_t worker,
                            const T* mapped) {
  const Extent extent{images.size * out_.shape.pixels(), out_.shape.channels};
  T* values = at(pass, out_.values, images);
  if (out_.pool_choices) {
    image_kernels<T>().pool(mapped_, images.size, mapped, values,
                            at(pass, *out_.pool_choices, images));
  }
  if (out_.biases || out_.relu) {
    const T* biases = out_.biases ? pass.x.data<T>() + *out_.biases : nullptr;
    channel_kernels<T>().join(extent, {values, nullptr, biases}, {}, out_.relu, values);
  }
  if (out_.norm && pass.running != nullptr) {
    sums_.add(worker, [&](T* sums) { channel_kernels<T>().moments(extent, values, sums); });
  }
}

template <class T>
void OutletPort<T>::finish_forward(const nn::Pass& pass) {
  if (!out_.norm) return;
  const ChannelNorm<T> norm(pass, *out_.norm, out_.shape);
  const std::size_t channels = out_.shape.channels;
  const std::size_t first = out_.norm->statistics;
  const auto sums = sums_.take();
  for (std::size_t c = 0; c < channels; ++c) {
    if (pass.running == nullptr) {
      norm.recall(c, pass.statistics->data<T>() + first);
    } else {
      norm.measure(c, sums[c], sums[channels + c], pass.running->data<T>() + first);
    }
  }
}

template <class T>
const T* OutletPort<T>::backward(const nn::Pass& pass, Range images, std::size_t worker, T* scratch,
                                 T* unpooled) {
  const Extent extent{images.size * out_.shape.pixels(), out_.shape.channels};
  const T* values = at(pass, out_.values, images);
  const T* gradient = at(pass, out_.gradient, images);
  if (out_.norm) {
    const ChannelNorm<T> norm(pass, *out_.norm, out_.shape);
    channel_kernels<T>().join(extent,
                              {gradient, norm.row(nn::Norm::scale), norm.row(nn::Norm::offset)},
                              {values, norm.row(nn::Norm::slope)}, /*relu=*/false, scratch);
    gradient = scratch;
  }
  if (out_.biases || out_.relu) {
    sums_.add(worker, [&](T* sums) {
      channel_kernels<T>().join_gradient(
          extent, {gradient, scratch, nullptr, out_.relu ? values : nullptr, sums});
    });
    gradient = scratch;
  }
  if (!out_.pool_choices) return gradient;
  image_kernels<T>().unpool(mapped_, images.size, gradient, at(pass, *out_.pool_choices, images),
                            unpooled);
  return unpooled;
}

template <class T>
void OutletPort<T>::finish_backward(Vector& g, bool add) {
  const auto sums = sums_.take();
  if (!out_.biases) return;
  T* gradient = g.data<T>() + *out_.biases;
  for (std::size_t c = 0; c < out_.shape.channels; ++c) {
    gradient[c] = static_cast<T>(sums[c]) + (add ? gradient[c] : 0);
  }
}

template class OutletPort<float>;
template class OutletPort<double>;

}  // namespace dunlin::cpu
