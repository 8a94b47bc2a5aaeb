#include "dictionary/synthetic.hpp"

namespace dunlin::dictionary {
namespace {

/// Bendel and Mickey's rotations. Each mixes a short row with a long one so that the first has
/// length 1, and none changes the singular values. The squared lengths must sum to n.
void rotate_to_unit_rows(Matrix& m) {
  Eigen::VectorXd excess = m.rowwise().squaredNorm().array() - 1;
  for (Eigen::Index rotation = 1; rotation < m.rows(); ++rotation) {
    Eigen::Index i = 0;
    Eigen::Index j = 0;
    const double low = excess.minCoeff(&i);
    const double high = excess.maxCoeff(&j);
    if (low > -1e-14 || high < 1e-14) return;
    const double inner = m.row(i).dot(m.row(j));
    const double tangent =
        low / (inner + std::copysign(std::sqrt(inner * inner - low * high), inner));
    const double cosine = 1 / std::hypot(1.0, tangent);
    const Row before = m.row(i);
    m.row(i) = cosine * (before - tangent * m.row(j));
    m.row(j) = cosine * (m.row(j) + tangent * before);
    excess[i] = 0;
    excess[j] = low + high;
  }
}

}  // namespace

Matrix random_dictionary(Eigen::Index n, double condition, std::uint64_t seed) {
  Random random(seed, Stream::dictionary, 0, 2);
  Matrix atoms = polar(gaussian(n, n, random));
  if (condition == 1) return atoms;
  Row values = Row::LinSpaced(n, 0, std::log(condition)).array().exp();
  values *= std::sqrt(static_cast<double>(n)) / values.norm();
  atoms = atoms * values.asDiagonal() * polar(gaussian(n, n, random));
  rotate_to_unit_rows(atoms);
  return atoms;
}

Matrix random_codes(Range rows, Eigen::Index n, double sparsity, std::uint64_t seed) {
  Matrix codes(rows.size, n);
  for (Eigen::Index i = 0; i < codes.rows(); ++i) {
    Random random(seed, Stream::codes, 0, rows.first + i);
    for (double& code : codes.row(i)) code = random.uniform() < sparsity ? random.normal() : 0;
  }
  return codes;
}

}  // namespace dunlin::dictionary
