#pragma once

#include <dunlin/compute/vector.hpp>

#include "base/random.hpp"

#include <Eigen/Core>

#include <span>

namespace dunlin::dictionary {

/// Row after row, as in files and on devices.
template <class T>
using MatrixOf = Eigen::Matrix<T, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
using Matrix = MatrixOf<double>;
using Row = Eigen::RowVectorXd;

template <class Dense>
auto elements(Dense& matrix) {
  return std::span(matrix.data(), static_cast<std::size_t>(matrix.size()));
}

Matrix gaussian(Eigen::Index rows, Eigen::Index columns, Random& random);

/// UVᵀ for a square UΣVᵀ: the nearest orthogonal matrix.
Matrix polar(const Matrix& m);

/// Where m is singular any completion is as near, so this takes the one nearest to `guide`. Agents
/// with one guide then agree.
Matrix polar(const Matrix& m, const Matrix& guide);

/// Of a matrix that has no more rows than columns.
Matrix pseudo_inverse(const Matrix& m);

/// Of a symmetric matrix, from its upper triangle: ascending values, and a vector in each row.
struct Spectrum {
  Row values;
  Matrix vectors;
};
Spectrum spectrum(const Matrix& symmetric);

}  // namespace dunlin::dictionary
