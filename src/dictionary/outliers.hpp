#pragma once

#include "dictionary/whitening.hpp"

namespace dunlin::dictionary {

/// Collective. Removes the samples that lie far beyond 99% of all in these coordinates, and returns
/// their number over all agents. Under a fourth power one of them would outweigh an atom, while
/// leaving out a sparse sample costs nothing.
std::int64_t drop_outliers(const Communicator& comm, Samples& samples,
                           const Coordinates& coordinates);

}  // namespace dunlin::dictionary
