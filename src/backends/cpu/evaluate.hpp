#pragma once

#include <dunlin/compute/vector.hpp>

#include "backends/cpu/team.hpp"

namespace dunlin::cpu {

/// result = expression, in one pass over memory.
template <class T>
void evaluate(Team& team, Vector& result, const Expression& expression);

}  // namespace dunlin::cpu
