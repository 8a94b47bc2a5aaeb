#pragma once

#include "backends/cpu/channel_sums.hpp"
#include "backends/cpu/kernels/channel_kernels.hpp"
#include "backends/cpu/lookahead.hpp"
#include "nn/kernels.hpp"

// The two ends of an operation, applied to some images at a time. Each `scratch` has room for them.

namespace dunlin::cpu {

enum class Direction { forward, backward };

template <class T>
class InletPort {
 public:
  InletPort(const nn::Inlet& inlet, std::size_t workers);

  /// Names the memory that a pass will touch for these images.
  void announce(const nn::Pass& pass, Range images, Direction direction,
                Lookahead& lookahead) const;

  /// What the linear map takes.
  const T* forward(const nn::Pass& pass, Range images, T* scratch) const;

  /// The same again, for the backward pass.
  const T* recall(const nn::Pass& pass, Range images, T* scratch) const;

  /// Where the linear map should write the gradient at its input, if that is needed.
  T* destination(const nn::Pass& pass, Range images, T* scratch) const;

  /// Takes that gradient on to the sources. `values` are those from `recall`.
  void backward(const nn::Pass& pass, Range images, std::size_t worker, const T* values,
                const T* gradient);
  void finish_backward(const nn::Pass& pass, Vector& g, bool add);

 private:
  T* at(const nn::Pass& pass, nn::Buffer buffer, Range images) const;
  Affine<T> term(const nn::Pass& pass, const nn::Source& source, Range images) const;

  nn::Inlet in_;
  ChannelSums<T> sums_;
};

template <class T>
class OutletPort {
 public:
  OutletPort(const nn::Operation& operation, std::size_t workers);

  /// Names the memory that a pass will touch for these images.
  void announce(const nn::Pass& pass, Range images, Direction direction,
                Lookahead& lookahead) const;

  /// Where the linear map should write.
  T* destination(const nn::Pass& pass, Range images, T* scratch) const;

  /// Takes what it wrote there on to the outlet's values.
  void forward(const nn::Pass& pass, Range images, std::size_t worker, const T* mapped);
  void finish_forward(const nn::Pass& pass);

  /// The gradient at the linear map's output. Only pooling needs `unpooled`.
  const T* backward(const nn::Pass& pass, Range images, std::size_t worker, T* scratch,
                    T* unpooled);
  void finish_backward(Vector& g, bool add);

 private:
  T* at(const nn::Pass& pass, nn::Buffer buffer, Range images) const;

  nn::Outlet out_;
  Shape mapped_;
  ChannelSums<T> sums_;
};

}  // namespace dunlin::cpu
