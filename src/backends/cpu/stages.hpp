#pragma once

#include "backends/cpu/team.hpp"
#include "nn/kernels.hpp"

namespace dunlin::cpu {

/// Its threads share each product.
template <class T>
std::unique_ptr<nn::Stage> make_dense_stage(Team& team, const nn::Operation& operation);

/// Its threads share the images, and take a few at a time through the whole operation.
template <class T>
std::unique_ptr<nn::Stage> make_image_stage(Team& team, const nn::Operation& operation,
                                            std::size_t capacity);

}  // namespace dunlin::cpu
