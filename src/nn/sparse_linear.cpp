#include "nn/sparse_linear.hpp"

#include <algorithm>

namespace dunlin::nn {

SparseLinear::SparseLinear(const Plan& plan, const Inputs& inputs, Device& device)
    : outputs_(plan.operations[0].out.shape.size()),
      weights_(plan.operations[0].weights),
      biases_(plan.operations[0].out.biases.value_or(0)),
      batch_(inputs),
      statistics_(device, 0) {}

void SparseLinear::forward(const Vector& x, const Batch& batch, std::span<double> outputs) {
  batch_.load(batch);
  with_element_type(x.device().precision(), [&]<class T>(T /*zero*/) {
    const T* parameters = x.data<T>();
    for (std::size_t k = 0; k < outputs_; ++k) {
      batch_.multiply(parameters + weights_.part(k, outputs_).first, parameters[biases_ + k],
                      &outputs[k], outputs_);
      x.device().background().attend();
    }
  });
}

void SparseLinear::backward(const Vector& /*x*/, std::span<const double> slopes, Vector& g,
                            bool add) {
  with_element_type(g.device().precision(), [&]<class T>(T /*zero*/) {
    T* gradient = g.data<T>();
    if (!add) std::fill_n(gradient, g.size(), 0);
    for (std::size_t k = 0; k < outputs_; ++k) {
      gradient[biases_ + k] += static_cast<T>(
          batch_.add_transposed(&slopes[k], gradient + weights_.part(k, outputs_).first, outputs_));
      g.device().background().attend();
    }
  });
}

}  // namespace dunlin::nn
