#include "dictionary/algebra.hpp"

#include "base/fail.hpp"
#include "base/lapack.hpp"

// LAPACK reads our rows as columns. So it factors the transpose, and its columns are our rows.

namespace dunlin::dictionary {
namespace {

struct Svd {
  Matrix u;
  Row values;
  Matrix v_transposed;
};

void require_finite(const Matrix& m) {
  if (!m.allFinite()) throw Error(Status::diverged, "a matrix to be factored is not finite");
}

Svd svd(Matrix m) {
  require_finite(m);
  const auto n = static_cast<lapack_int>(m.rows());
  Svd factors{Matrix(n, n), Row(n), Matrix(n, n)};
  const lapack_int info =
      LAPACKE_dgesdd(LAPACK_COL_MAJOR, 'A', n, n, m.data(), n, factors.values.data(),
                     factors.v_transposed.data(), n, factors.u.data(), n);
  if (info != 0) fail("LAPACK's singular value decomposition failed with code {}", info);
  return factors;
}

}  // namespace

Matrix gaussian(Eigen::Index rows, Eigen::Index columns, Random& random) {
  Matrix m(rows, columns);
  for (double& value : elements(m)) value = random.normal();
  return m;
}

Matrix polar(const Matrix& m) {
  const Svd factors = svd(m);
  return factors.u * factors.v_transposed;
}

Matrix polar(const Matrix& m, const Matrix& guide) {
  constexpr double negligible = 1e-12;
  Svd factors = svd(m);
  const auto nullity = (factors.values.array() <= negligible * factors.values[0]).count();
  if (nullity > 0) {
    auto left = factors.u.rightCols(nullity);
    left = left *
           polar(left.transpose() * guide * factors.v_transposed.bottomRows(nullity).transpose());
  }
  return factors.u * factors.v_transposed;
}

Matrix pseudo_inverse(const Matrix& m) {
  const auto rows = static_cast<lapack_int>(m.rows());
  const auto columns = static_cast<lapack_int>(m.cols());
  Matrix copy = m;
  Matrix solutions = Matrix::Identity(columns, columns);
  std::vector<lapack_int> pivots(rows);
  lapack_int rank = 0;
  const lapack_int info =
      LAPACKE_dgelsy(LAPACK_COL_MAJOR, columns, rows, columns, copy.data(), columns,
                     solutions.data(), columns, pivots.data(), 1e-15, &rank);
  if (info != 0) fail("LAPACK's least squares failed with code {}", info);
  return solutions.leftCols(rows);
}

Spectrum spectrum(const Matrix& symmetric) {
  require_finite(symmetric);
  const auto n = static_cast<lapack_int>(symmetric.rows());
  Spectrum result{Row(n), symmetric};
  const lapack_int info =
      LAPACKE_dsyevd(LAPACK_COL_MAJOR, 'V', 'L', n, result.vectors.data(), n, result.values.data());
  if (info != 0) fail("LAPACK's eigendecomposition failed with code {}", info);
  return result;
}

}  // namespace dunlin::dictionary
