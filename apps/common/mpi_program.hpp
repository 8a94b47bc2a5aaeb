#pragma once

#include "common/command_line.hpp"

namespace dunlin::app {

/// Runs a program on MPI_COMM_WORLD. Rank 0 speaks for all, and all return the same status.
int run_with_mpi(const Program& program, int argc, char** argv);

}  // namespace dunlin::app
