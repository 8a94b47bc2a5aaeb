#pragma once

#include <dunlin/comm/communicator.hpp>

namespace dunlin {

/// The physical cores that this rank has to itself, whether or not the launcher binds ranks, and
/// at least one. Collective.
int own_cores(const Communicator& comm);

}  // namespace dunlin
