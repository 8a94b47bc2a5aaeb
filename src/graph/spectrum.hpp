#pragma once

#include <functional>
#include <span>
#include <vector>

namespace dunlin {

using MatrixProduct = std::function<void(std::span<const double> z, std::span<double> product)>;

/// The second largest |eigenvalue| of a symmetric matrix whose rows sum to 1, from products alone.
double second_eigenvalue(std::size_t size, const MatrixProduct& multiply);

/// The same for any matrix whose columns sum to 1, in time of the size cubed.
double second_eigenvalue_unsymmetric(std::size_t size, const MatrixProduct& multiply);

/// Removes the mean, then normalises. Returns the length that was left.
double deflate(std::vector<double>& z);

/// Of length 1 and mean 0, and the same in every call.
std::vector<double> random_disagreement(std::size_t size);

}  // namespace dunlin
