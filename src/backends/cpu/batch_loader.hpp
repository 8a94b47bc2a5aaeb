#pragma once

#include "backends/cpu/team.hpp"
#include "data/inputs.hpp"

namespace dunlin::cpu {

/// Writes the batch's samples end to end, standardised and augmented.
template <class T>
void load_batch(Team& team, const Batch& batch, T* out);

/// What the black of grey images becomes. It is 0 for other inputs, and if it is too large for a
/// product to subtract it without loss.
float blank_of(const Inputs& inputs);

}  // namespace dunlin::cpu
