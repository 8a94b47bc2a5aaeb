#pragma once

#include "backends/cpu/team.hpp"
#include "data/inputs.hpp"

namespace dunlin::cpu {

/// Writes the batch's samples end to end, standardised and augmented.
template <class T>
void load_batch(Team& team, const Batch& batch, T* out);

}  // namespace dunlin::cpu
