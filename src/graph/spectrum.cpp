#include "graph/spectrum.hpp"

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

/// Removes the eigenvector of ones, then normalises. Returns the length that was left.
double deflate(std::vector<double>& z) {
  const double mean = std::reduce(z.begin(), z.end()) / static_cast<double>(z.size());
  for (double& value : z) value -= mean;
  const double length = std::sqrt(dot(z, z));
  for (double& value : z) value /= length;
  return length;
}

double tridiagonal_radius(std::vector<double> diagonal, std::vector<double> beside) {
  LAPACKE_dsterf(static_cast<lapack_int>(diagonal.size()), diagonal.data(), beside.data());
  return std::max(-diagonal.front(), diagonal.back());
}

}  // namespace

// Lanczos's method. Lost orthogonality only repeats eigenvalues, so three vectors are enough.
double second_eigenvalue(std::size_t size, const MatrixProduct& multiply) {
  constexpr double tolerance = 1e-12;
  if (size < 2) return 0;
  std::vector<double> previous(size);
  std::vector<double> current(size);
  std::vector<double> next(size);
  Random random(0, Stream::probe);
  for (double& value : current) value = random.normal();
  deflate(current);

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
