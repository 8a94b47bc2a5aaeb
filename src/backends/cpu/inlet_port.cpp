#include "backends/cpu/ports.hpp"

#include "backends/formulas.hpp"

namespace dunlin::cpu {

template <class T>
InletPort<T>::InletPort(const nn::Inlet& inlet, std::size_t workers)
    : in_(inlet), sums_(3 * inlet.shape.channels, workers) {}

template <class T>
T* InletPort<T>::at(const nn::Pass& pass, nn::Buffer buffer, Range images) const {
  return pass.at<T>(buffer) + images.first * in_.shape.size();
}

template <class T>
Affine<T> InletPort<T>::term(const nn::Pass& pass, const nn::Source& source, Range images) const {
  const T* values = at(pass, source.values, images);
  if (!source.norm) return {values};
  const ChannelNorm<T> norm(pass, *source.norm, in_.shape);
  return {values, norm.row(nn::Norm::scale), norm.row(nn::Norm::shift)};
}

template <class T>
void InletPort<T>::announce(const nn::Pass& pass, Range images, Direction direction,
                            Lookahead& lookahead) const {
  const auto add = [&](std::optional<nn::Buffer> buffer) {
    if (buffer) lookahead.add(at(pass, *buffer, images), images.size * in_.shape.size());
  };
  const bool backward = direction == Direction::backward;
  if (backward) add(in_.gradient);
  add(in_.kept);
  if (in_.skip && (!backward || in_.skip->norm || !in_.kept)) add(in_.skip->values);
  add(in_.main.values);
}

template <class T>
const T* InletPort<T>::forward(const nn::Pass& pass, Range images, T* scratch) const {
  if (in_.is_plain()) return at(pass, in_.main.values, images);
  T* values = in_.kept ? at(pass, *in_.kept, images) : scratch;
  channel_kernels<T>().join(
      {images.size * in_.shape.pixels(), in_.shape.channels}, term(pass, in_.main, images),
      in_.skip ? term(pass, *in_.skip, images) : Affine<T>{}, in_.relu, values);
  return values;
}

template <class T>
const T* InletPort<T>::recall(const nn::Pass& pass, Range images, T* scratch) const {
  return in_.kept ? at(pass, *in_.kept, images) : forward(pass, images, scratch);
}

template <class T>
T* InletPort<T>::destination(const nn::Pass& pass, Range images, T* scratch) const {
  if (!in_.gradient) return nullptr;
  return in_.is_plain() && !in_.adds_to_gradient ? at(pass, *in_.gradient, images) : scratch;
}

template <class T>
void InletPort<T>::backward(const nn::Pass& pass, Range images, std::size_t worker, const T* values,
                            const T* gradient) {
  if (!in_.gradient) return;
  JoinGradient<T> job{gradient, at(pass, *in_.gradient, images)};
  if (job.gradient == job.result) return;
  if (in_.adds_to_gradient) job.addend = job.result;
  if (in_.relu) job.activated = values;
  if (in_.main.norm) job.main = at(pass, in_.main.values, images);
  if (in_.skip && in_.skip->norm) job.skip = at(pass, in_.skip->values, images);
  sums_.add(worker, [&](T* sums) {
    job.sums = sums;
    channel_kernels<T>().join_gradient({images.size * in_.shape.pixels(), in_.shape.channels}, job);
  });
}

template <class T>
void InletPort<T>::finish_backward(const nn::Pass& pass, Vector& g, bool add) {
  const double* sums = sums_.take().data();
  const auto differentiate = [&](const nn::Source& source, std::size_t row) {
    if (!source.norm) return;
    const ChannelNorm<T> norm(pass, *source.norm, in_.shape);
    const double* products = sums + row * in_.shape.channels;
    for (std::size_t c = 0; c < in_.shape.channels; ++c) {
      norm.differentiate(c, sums[c], products[c], g.data<T>() + source.norm->parameters, add);
    }
  };
  differentiate(in_.main, 1);
  if (in_.skip) differentiate(*in_.skip, 2);
}

template class InletPort<float>;
template class InletPort<double>;

}  // namespace dunlin::cpu
