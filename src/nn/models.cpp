#include <dunlin/nn/network.hpp>

#include "base/choice.hpp"

namespace dunlin::nn {
namespace {

Network mlp(std::span<const std::size_t> hidden, std::size_t outputs) {
  Network layers;
  for (const std::size_t width : hidden) layers.insert(layers.end(), {Dense{width}, Relu{}});
  layers.emplace_back(Dense{outputs});
  return layers;
}

Network cnn(std::size_t outputs) {
  return {Convolution{32}, Relu{},     MaxPool{}, Convolution{64}, Relu{},
          MaxPool{},       Dense{128}, Relu{},    Dense{outputs}};
}

Convolution unbiased(std::size_t outputs, std::size_t side, std::size_t stride = 1) {
  return {outputs, side, stride, /*bias=*/false};
}

struct Block {
  Network (*body)(std::size_t width, std::size_t stride);
  std::size_t expansion;
};

Network basic_body(std::size_t width, std::size_t stride) {
  return {unbiased(width, 3, stride), BatchNorm{}, Relu{}, unbiased(width, 3), BatchNorm{}};
}

Network bottleneck_body(std::size_t width, std::size_t stride) {
  return {unbiased(width, 1),         BatchNorm{}, Relu{},
          unbiased(width, 3, stride), BatchNorm{}, Relu{},
          unbiased(4 * width, 1),     BatchNorm{}};
}

constexpr Block basic{basic_body, 1};
constexpr Block bottleneck{bottleneck_body, 4};

/// A 3×3 stem without pooling. Each later stage doubles the width and halves the sides.
Network resnet(Block block, std::size_t width, const std::vector<int>& depths,
               std::size_t outputs) {
  Network layers{unbiased(width, 3), BatchNorm{}, Relu{}};
  std::size_t channels = width;
  for (std::size_t stage = 0; stage < depths.size(); ++stage, width *= 2) {
    for (int index = 0; index < depths[stage]; ++index) {
      const std::size_t stride = stage > 0 && index == 0 ? 2 : 1;
      Residual residual{block.body(width, stride)};
      if (stride != 1 || channels != block.expansion * width) {
        channels = block.expansion * width;
        residual.skip = {unbiased(channels, 1, stride), BatchNorm{}};
      }
      layers.insert(layers.end(), {residual, Relu{}});
    }
  }
  layers.insert(layers.end(), {AveragePool{}, Dense{outputs}});
  return layers;
}

}  // namespace

Network network_named(std::string_view name, std::size_t outputs,
                      std::span<const std::size_t> hidden) {
  return choose<Network>("model", name,
                         {{"linear", mlp({}, outputs)},
                          {"mlp", mlp(hidden, outputs)},
                          {"cnn", cnn(outputs)},
                          {"resnet20", resnet(basic, 16, {3, 3, 3}, outputs)},
                          {"resnet18", resnet(basic, 64, {2, 2, 2, 2}, outputs)},
                          {"resnet50", resnet(bottleneck, 64, {3, 4, 6, 3}, outputs)}});
}

}  // namespace dunlin::nn
