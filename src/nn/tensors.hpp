#pragma once

#include "nn/plan.hpp"

namespace dunlin::nn {

/// A layer's share of the parameters, or of batch norm's statistics.
struct Tensor {
  std::string name;  ///< such as "002_dense/weight": the names sort in the order of the layers
  std::size_t first = 0;
  std::vector<std::size_t> shape;
  bool is_statistic = false;
};

/// A dense layer that reads an image has weights of (output, row, column, input), as a convolution.
std::vector<Tensor> tensors_of(const Plan& plan);

}  // namespace dunlin::nn
