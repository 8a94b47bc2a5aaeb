#pragma once

#include "dictionary/algebra.hpp"

namespace dunlin::dictionary {

/// Codes of at most `nonzeros` entries for the rows of `samples`, by orthogonal matching pursuit.
/// The atoms have length 1.
Matrix pursue(const Matrix& samples, const Matrix& atoms, Eigen::Index nonzeros);

}  // namespace dunlin::dictionary
