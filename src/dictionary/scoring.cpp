#include "dictionary/scoring.hpp"

#include "base/fail.hpp"
#include "dictionary/matching.hpp"
#include "dictionary/matching_pursuit.hpp"

namespace dunlin::dictionary {

std::array<double, 2> approximation_sums(const Vector& samples, std::size_t most,
                                         const Matrix& atoms, Eigen::Index nonzeros) {
  const std::size_t n = atoms.cols();
  const std::size_t count = samples.size() / n;
  Matrix y(std::min(count, most), n);
  for (Eigen::Index i = 0; i < y.rows(); ++i) samples.read({&y(i, 0), n}, i * count / y.rows() * n);
  const Matrix unit = atoms.rowwise().normalized();
  return {(y - pursue(y, unit, nonzeros) * unit).squaredNorm(), y.squaredNorm()};
}

Truth::Truth(const Matrix& atoms)
    : atoms_(atoms.rowwise().normalized()),
      orthogonal_((atoms_ * atoms_.transpose()).isIdentity(1e-4)) {
  if (!atoms_.allFinite()) refuse("the true dictionary has an atom of zeros");
}

RecoveryErrors Truth::score(const Matrix& found) const {
  Matrix padded = Matrix::Zero(std::max(found.rows(), atoms_.rows()), found.cols());
  padded.topRows(found.rows()) = found;
  const Matrix cosines = atoms_ * padded.transpose();
  const auto matches = best_matching(cosines.cwiseAbs());
  double fourth_powers = 0;
  double squares = 0;
  for (Eigen::Index i = 0; i < atoms_.rows(); ++i) {
    const double cosine = cosines(i, matches[i]);
    fourth_powers +=
        orthogonal_ ? cosines.row(i).array().square().square().sum() : std::pow(cosine, 4);
    squares += (std::copysign(1.0, cosine) * padded.row(matches[i]) - atoms_.row(i)).squaredNorm();
  }
  const auto n = static_cast<double>(atoms_.rows());
  return {std::abs(1 - fourth_powers / n), std::sqrt(squares / n)};
}

}  // namespace dunlin::dictionary
