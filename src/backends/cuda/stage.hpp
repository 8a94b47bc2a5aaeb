#pragma once

#include "backends/cuda/workshop.hpp"

namespace dunlin::cuda {

/// Values and gradients have the type A. In bf16 they fill the first half of their buffer.
template <class A>
A* activations(const nn::Pass& pass, nn::Buffer buffer) {
  return reinterpret_cast<A*>(pass.at<Real<A>>(buffer));
}

template <class A>
std::unique_ptr<nn::Stage> make_stage(Workshop& shop, const nn::Operation& operation,
                                      std::size_t capacity);

}  // namespace dunlin::cuda
