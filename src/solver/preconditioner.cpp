#include "solver/preconditioner.hpp"

#include <algorithm>

namespace dunlin {
namespace {

double inner_product(std::span<const double> a, const double* b) {
  double sum = 0;
#pragma omp simd reduction(+ : sum)
  for (std::size_t j = 0; j < a.size(); ++j) sum += a[j] * b[j];
  return sum;
}

}  // namespace

bool Preconditioner::suits(const nn::Plan& plan) {
  return plan.operations.front().kind == nn::Operation::Kind::dense &&
         plan.operations.back().kind == nn::Operation::Kind::dense;
}

Preconditioner::Preconditioner(Objective& objective, const nn::Plan& plan, const Inputs& inputs,
                               Geometry geometry, Device& device)
    : objective_(objective),
      geometry_(std::move(geometry)),
      first_(plan.operations.front()),
      last_(plan.operations.back()),
      origin_(plan.parameters),
      host_(plan.parameters),
      x_(device, plan.parameters) {
  const Inputs scaled(inputs.samples, geometry_.scaling);
  for (std::size_t j = 0; j < inputs.offset.size(); ++j) {
    centre_.push_back((scaled.offset[j] - inputs.offset[j]) * inputs.factor[j]);
    factor_.push_back(scaled.factor[j] / inputs.factor[j]);
  }
  origin_.back() = geometry_.target_centre;
}

const Vector& Preconditioner::parameters(const Vector& u) {
  u.read(host_);
  for (std::size_t output = 0; output < first_.mapped.channels; ++output) {
    const std::span<double> weights = first_weights(output);
    whiten(weights, first_bias(output));
    for (std::size_t j = 0; j < weights.size(); ++j) weights[j] *= factor_[j];
    first_bias(output) -= inner_product(weights, centre_.data());
  }
  scale_last_layer();
  for (std::size_t j = 0; j < host_.size(); ++j) host_[j] += origin_[j];
  x_.write(host_);
  return x_;
}

// Pᵀg takes the same stages in the other order.
double Preconditioner::subgradient(const Vector& u, Step k, Vector& g) {
  const double value = objective_.subgradient(parameters(u), k, g);
  g.read(host_);
  for (double& slope : host_) slope *= 1 / geometry_.loss_scale;
  scale_last_layer();
  for (std::size_t output = 0; output < first_.mapped.channels; ++output) {
    const std::span<double> weights = first_weights(output);
    const double bias = first_bias(output);
    for (std::size_t j = 0; j < weights.size(); ++j) {
      weights[j] = (weights[j] - bias * centre_[j]) * factor_[j];
    }
    whiten(weights, first_bias(output));
  }
  g.write(host_);
  return value;
}

std::span<double> Preconditioner::first_weights(std::size_t output) {
  return std::span(host_).subspan(output * centre_.size(), centre_.size());
}

double& Preconditioner::first_bias(std::size_t output) {
  return host_[first_.weights.end() + output];
}

void Preconditioner::whiten(std::span<double> weights, double& bias) {
  if (geometry_.whitening.empty()) return;
  row_.assign(weights.begin(), weights.end());
  row_.push_back(bias);
  for (std::size_t j = 0; j < row_.size(); ++j) {
    (j < weights.size() ? weights[j] : bias) =
        inner_product(row_, &geometry_.whitening[j * row_.size()]);
  }
}

void Preconditioner::scale_last_layer() {
  for (double& value : std::span(host_).subspan(last_.weights.first)) {
    value *= geometry_.target_scale;
  }
}

}  // namespace dunlin
