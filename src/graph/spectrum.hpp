#pragma once

#include <functional>
#include <span>

namespace dunlin {

using MatrixProduct = std::function<void(std::span<const double> z, std::span<double> product)>;

/// The second largest |eigenvalue| of a symmetric matrix whose rows sum to 1, from products alone.
double second_eigenvalue(std::size_t size, const MatrixProduct& multiply);

}  // namespace dunlin
