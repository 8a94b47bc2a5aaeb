#include "nn/tensors.hpp"

#include <fmt/format.h>

namespace dunlin::nn {
namespace {

std::vector<std::size_t> weight_shape(const Operation& operation) {
  const Shape in = operation.in.shape;
  const std::size_t outputs = operation.mapped.channels;
  if (operation.kind == Operation::Kind::convolution) {
    return {outputs, operation.side, operation.side, in.channels};
  }
  if (in.pixels() == 1) return {outputs, in.channels};
  return {outputs, in.height, in.width, in.channels};
}

}  // namespace

std::vector<Tensor> tensors_of(const Plan& plan) {
  std::vector<Tensor> tensors;
  int layers = 0;
  const auto next_layer = [&](std::string_view kind) {
    return fmt::format("{:03}_{}/", layers++, kind);
  };
  for (const Operation& operation : plan.operations) {
    const std::size_t channels = operation.mapped.channels;
    if (operation.weights.size > 0) {
      const std::string layer =
          next_layer(operation.kind == Operation::Kind::dense ? "dense" : "convolution");
      tensors.push_back({layer + "weight", operation.weights.first, weight_shape(operation)});
      if (const auto biases = operation.out.biases) {
        tensors.push_back({layer + "bias", *biases, {channels}});
      }
    }
    if (const auto& norm = operation.out.norm) {
      const std::string layer = next_layer("batch_norm");
      tensors.insert(tensors.end(),
                     {{layer + "weight", norm->parameters, {channels}},
                      {layer + "bias", norm->parameters + channels, {channels}},
                      {layer + "running_mean", norm->statistics, {channels}, true},
                      {layer + "running_var", norm->statistics + channels, {channels}, true}});
    }
  }
  return tensors;
}

}  // namespace dunlin::nn
