#pragma once

#include <dunlin/base/range.hpp>

#include "dictionary/algebra.hpp"

namespace dunlin::dictionary {

/// n unit atoms, one in each row, whose singular values fall geometrically by `condition` in all.
Matrix random_dictionary(Eigen::Index n, double condition, std::uint64_t seed);

/// Bernoulli-Gaussian codes of density `sparsity`, one in each row. A row depends on the seed and
/// its number alone.
Matrix random_codes(Range rows, Eigen::Index n, double sparsity, std::uint64_t seed);

}  // namespace dunlin::dictionary
