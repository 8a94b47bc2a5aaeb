#include "graph/spectrum.hpp"

#include "base/fail.hpp"
#include "base/lapack.hpp"
#include "base/random.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <vector>

namespace dunlin {
namespace {

double dot(const std::vector<double>& a, const std::vector<double>& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

/// Bisection finds the two outer eigenvalues in time linear in the size.
double tridiagonal_radius(const std::vector<double>& diagonal, const std::vector<double>& beside) {
  const auto n = static_cast<lapack_int>(diagonal.size());
  std::vector<double> values(n);
  std::vector<lapack_int> blocks(2 * diagonal.size());
  double radius = 0;
  for (const lapack_int index : {1, n}) {
    lapack_int found = 0;
    lapack_int splits = 0;
    LAPACKE_dstebz('I', 'E', n, 0, 0, index, index, 0, diagonal.data(), beside.data(), &found,
                   &splits, values.data(), blocks.data(), blocks.data() + n);
    radius = std::max(radius, std::abs(values[0]));
  }
  return radius;
}

}  // namespace

double deflate(std::vector<double>& z) {
  const double mean = std::reduce(z.begin(), z.end()) / static_cast<double>(z.size());
  for (double& value : z) value -= mean;
  const double length = std::sqrt(dot(z, z));
  for (double& value : z) value /= length;
  return length;
}

std::vector<double> random_disagreement(std::size_t size) {
  std::vector<double> z(size);
  Random random(0, Stream::probe);
  for (double& value : z) value = random.normal();
  deflate(z);
  return z;
}

// Taking 1/n from every entry turns the eigenvalue 1 into 0, and leaves the others.
double second_eigenvalue_unsymmetric(std::size_t size, const MatrixProduct& multiply) {
  std::vector<double> matrix(size * size);
  std::vector<double> unit(size);
  for (std::size_t j = 0; j < size; ++j) {
    unit[j] = 1;
    multiply(unit, std::span(matrix).subspan(j * size, size));
    unit[j] = 0;
  }
  for (double& entry : matrix) entry -= 1 / static_cast<double>(size);
  std::vector<double> real(size);
  std::vector<double> imaginary(size);
  const auto n = static_cast<lapack_int>(size);
  const lapack_int info = LAPACKE_dgeev(LAPACK_COL_MAJOR, 'N', 'N', n, matrix.data(), n,
                                        real.data(), imaginary.data(), nullptr, 1, nullptr, 1);
  if (info != 0) fail("LAPACK's eigendecomposition failed with code {}", info);
  double radius = 0;
  for (std::size_t i = 0; i < size; ++i)
    radius = std::max(radius, std::hypot(real[i], imaginary[i]));
  return radius < 1e-12 ? 0 : radius;
}

// Lanczos's method. Lost orthogonality only repeats eigenvalues, so three vectors are enough.
double second_eigenvalue(std::size_t size, const MatrixProduct& multiply) {
  constexpr double tolerance = 1e-12;
  if (size < 2) return 0;
  std::vector<double> previous(size);
  std::vector<double> current = random_disagreement(size);
  std::vector<double> next(size);
  std::vector<double> alpha;
  std::vector<double> beta;
  for (double estimate = -1;;) {
    multiply(current, next);
    alpha.push_back(dot(current, next));
    const double last_beta = beta.empty() ? 0 : beta.back();
    for (std::size_t i = 0; i < size; ++i) {
      next[i] -= alpha.back() * current[i] + last_beta * previous[i];
    }
    beta.push_back(deflate(next));
    const bool exhausted = beta.back() < tolerance || alpha.size() >= 4 * size;
    if (exhausted || (alpha.size() >= 16 && std::has_single_bit(alpha.size()))) {
      const double before = std::exchange(estimate, tridiagonal_radius(alpha, beta));
      if (exhausted || estimate - before < tolerance) return estimate < tolerance ? 0 : estimate;
    }
    std::swap(previous, current);
    std::swap(current, next);
  }
}

}  // namespace dunlin
