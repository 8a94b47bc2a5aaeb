#pragma once

#include "backends/cuda/workshop.hpp"

namespace dunlin::cuda {

template <class A>
struct MapGradient {
  std::size_t samples;
  const A* in;
  const A* of_out;
  A* of_in;  ///< null if it is not needed
  Real<A>* of_weights;
  bool add;  ///< to `of_weights`
};

/// The middle of an operation, on a whole batch of activations of type A.
template <class A>
class LinearMap {
 public:
  virtual ~LinearMap() = default;

  virtual void forward(std::size_t samples, const Real<A>* weights, const A* in, A* out) = 0;

  /// At the weights of the last `forward`.
  virtual void backward(const MapGradient<A>& job) = 0;
};

template <class A>
std::unique_ptr<LinearMap<A>> make_linear_map(Workshop& shop, const nn::Operation& operation,
                                              std::size_t capacity);

}  // namespace dunlin::cuda
