#pragma once

#include "dictionary/algebra.hpp"

#include <vector>

namespace dunlin::dictionary {

/// A different column for each row, with the largest sum of gains. Rows must not outnumber columns.
std::vector<Eigen::Index> best_matching(const Matrix& gain);

}  // namespace dunlin::dictionary
