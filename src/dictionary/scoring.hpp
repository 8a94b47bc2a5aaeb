#pragma once

#include "dictionary/algebra.hpp"

namespace dunlin::dictionary {

struct RecoveryErrors {
  /// |1 − ‖D̂ᵀD‖₄⁴ / n|. If D is not orthogonal, the norm is over the matched pairs alone.
  double recovery_error = 0;
  /// ‖D̂ − D‖_F / √n, with atoms matched one to one and their signs aligned.
  double atom_error = 0;
};

/// Σ‖y − ŷ‖² and Σ‖y‖² over at most `most` evenly spaced samples, where ŷ is made of so many atoms.
std::array<double, 2> approximation_sums(const Vector& samples, std::size_t most,
                                         const Matrix& atoms, Eigen::Index nonzeros);

/// The atoms behind synthetic data, one in each row.
class Truth {
 public:
  explicit Truth(const Matrix& atoms);

  /// `found` holds unit atoms. A true atom that is left without one counts as matched to zero.
  RecoveryErrors score(const Matrix& found) const;

 private:
  Matrix atoms_;
  bool orthogonal_;
};

}  // namespace dunlin::dictionary
