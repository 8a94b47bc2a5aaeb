#pragma once

#include <dunlin/base/export.h>

#include <cstddef>
#include <span>
#include <string_view>
#include <variant>
#include <vector>

namespace dunlin::nn {

/// It takes an image as one row, channels last.
struct Dense {
  std::size_t outputs = 0;
};

/// Its side is odd, and it pads with side / 2 zeros.
struct Convolution {
  std::size_t outputs = 0;
  std::size_t side = 3;
  std::size_t stride = 1;
  bool bias = true;
};

struct Relu {};

/// Over 2×2 blocks. An odd last row or column is dropped.
struct MaxPool {};

/// Over the whole image.
struct AveragePool {};

/// Per channel, with ε = 1e-5 and running statistics of momentum 0.1.
struct BatchNorm {};

struct Residual;
using Layer = std::variant<Dense, Convolution, Relu, MaxPool, AveragePool, BatchNorm, Residual>;

/// A network is plain data: its layers in order, which own no parameters.
using Network = std::vector<Layer>;

/// body(input) + skip(input). An empty skip is the input itself.
struct Residual {
  Network body;
  Network skip = {};
};

/// linear, mlp, cnn, resnet20, resnet18 or resnet50. `hidden` holds the widths of the mlp.
DUNLIN_API Network network_named(std::string_view name, std::size_t outputs,
                                 std::span<const std::size_t> hidden);

}  // namespace dunlin::nn
