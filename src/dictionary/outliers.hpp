#pragma once

#include "dictionary/whitening.hpp"

namespace dunlin::dictionary {

struct Outliers {
  std::int64_t count = 0;  ///< over all agents
  Samples own = {};
};

/// Collective. Removes the samples that lie far beyond 99% of all in these coordinates. Under a
/// fourth power one of them would outweigh an atom, while leaving out a sparse sample costs
/// nothing.
Outliers drop_outliers(const Communicator& comm, Samples& samples, const Coordinates& coordinates);

/// Collective, if the coordinates `without` the outliers have `lost` some directions. Gives back
/// those that lay far out in these alone, unless they are few, and returns their number.
std::int64_t restore_rare_atoms(const Communicator& comm, Samples& samples, Samples outliers,
                                const Coordinates& without, Eigen::Index lost);

}  // namespace dunlin::dictionary
