#pragma once

#include "backends/cpu/team.hpp"
#include "nn/plan.hpp"

#include <memory>

namespace dunlin::cpu {

/// Some images on their way back through a linear map.
template <class T>
struct MapGradient {
  std::size_t images = 0;
  const T* weights = nullptr;  ///< from `backward_weights`
  const T* in = nullptr;
  const T* of_out = nullptr;
  T* of_in = nullptr;       ///< null if it is not needed
  T* of_weights = nullptr;  ///< of `form_size`
  bool add = false;         ///< whether `of_weights` already holds earlier images' share
};

/// The middle of an operation. It may hold its weights, and their gradient, in a form of its own.
template <class T>
class LinearMap {
 public:
  virtual ~LinearMap() = default;

  /// The number of images that suits one call.
  virtual std::size_t chunk() const { return 1; }

  virtual std::size_t form_size() const { return 0; }

  /// The weights as each pass takes them. The result may lie in the team's shared scratch.
  virtual const T* forward_weights(Team& /*team*/, const T* weights) const { return weights; }
  virtual const T* backward_weights(Team& /*team*/, const T* weights) const { return weights; }

  /// Sets g, or adds to it, the gradient that `backward` has left in its own form.
  virtual void store_gradient(Team& /*team*/, const T* /*form*/, T* /*g*/, bool /*add*/) const {}

  virtual void forward(Worker& worker, std::size_t images, const T* weights, const T* in,
                       T* out) const = 0;
  virtual void backward(Worker& worker, const MapGradient<T>& job) const = 0;
};

/// The choice of algorithm depends on the shapes and the processor, never on a timing, so a seed
/// always gives the same bits.
template <class T>
std::unique_ptr<LinearMap<T>> make_linear_map(Team& team, const nn::Operation& operation,
                                              std::size_t capacity);

/// Any convolution, as products with the matrix of its windows.
template <class T>
std::unique_ptr<LinearMap<T>> make_direct_convolution(const nn::Operation& operation);

/// A 3×3 convolution of stride 1, with a quarter of the multiplications.
std::unique_ptr<LinearMap<float>> make_winograd_convolution(const nn::Operation& operation);
bool winograd_pays(const nn::Operation& operation, std::size_t capacity);

/// Any convolution, with its operands rounded to bf16. The other two never round.
std::unique_ptr<LinearMap<float>> make_bf16_convolution(Team& team, const nn::Operation& operation,
                                                        std::size_t capacity);

}  // namespace dunlin::cpu
