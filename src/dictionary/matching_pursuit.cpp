#include "dictionary/matching_pursuit.hpp"

namespace dunlin::dictionary {

// It works on inner products alone. Row t of `basis` holds those of all atoms with the t-th
// direction that Gram and Schmidt make of the chosen ones.
Matrix pursue(const Matrix& samples, const Matrix& atoms, Eigen::Index nonzeros) {
  constexpr double negligible = 1e-10;
  const Matrix gram = atoms * atoms.transpose();
  Matrix codes = samples * atoms.transpose();
  Matrix basis(nonzeros, atoms.rows());
  Row along(nonzeros);
  Row left(atoms.rows());
  std::vector<Eigen::Index> chosen(nonzeros);
  for (auto code : codes.rowwise()) {
    left = code;
    Eigen::Index count = 0;
    for (; count < nonzeros; ++count) {
      Eigen::Index& best = chosen[count];
      if (!(left.cwiseAbs().maxCoeff(&best) > negligible)) break;
      basis.row(count) = gram.row(best);
      for (Eigen::Index t = 0; t < count; ++t) basis.row(count) -= basis(t, best) * basis.row(t);
      if (basis(count, best) < negligible) break;
      basis.row(count) *= 1 / std::sqrt(basis(count, best));
      along[count] = left[best] / basis(count, best);
      left -= along[count] * basis.row(count);
    }
    code.setZero();
    for (Eigen::Index t = count; t-- > 0;) {
      for (Eigen::Index u = t + 1; u < count; ++u)
        along[t] -= basis(t, chosen[u]) * code[chosen[u]];
      code[chosen[t]] = along[t] / basis(t, chosen[t]);
    }
  }
  return codes;
}

}  // namespace dunlin::dictionary
