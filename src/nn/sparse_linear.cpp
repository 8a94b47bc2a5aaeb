#include "nn/sparse_linear.hpp"

#include <algorithm>

namespace dunlin::nn {
namespace {

template <class AnyVector, class Work>
void with_elements(AnyVector& z, const Work& work) {
  if (z.device().precision() == Precision::f64) return work(z.template data<double>());
  work(z.template data<float>());
}

}  // namespace

SparseLinear::SparseLinear(const Plan& plan, const Inputs& inputs, Device& device)
    : outputs_(plan.operations[0].out.shape.size()),
      weights_(plan.operations[0].weights),
      biases_(plan.operations[0].out.biases.value_or(0)),
      batch_(inputs),
      statistics_(device, 0) {}

void SparseLinear::forward(const Vector& x, const Batch& batch, std::span<double> outputs) {
  batch_.load(batch);
  with_elements(x, [&](const auto* parameters) {
    for (std::size_t k = 0; k < outputs_; ++k) {
      batch_.multiply(parameters + weights_.part(k, outputs_).first, parameters[biases_ + k],
                      &outputs[k], outputs_);
      x.device().background().attend();
    }
  });
}

void SparseLinear::backward(const Vector& /*x*/, std::span<const double> slopes, Vector& g,
                            bool add) {
  with_elements(g, [&]<class T>(T* gradient) {
    if (!add) std::fill_n(gradient, g.size(), 0);
    for (std::size_t k = 0; k < outputs_; ++k) {
      gradient[biases_ + k] += static_cast<T>(
          batch_.add_transposed(&slopes[k], gradient + weights_.part(k, outputs_).first, outputs_));
      g.device().background().attend();
    }
  });
}

}  // namespace dunlin::nn
