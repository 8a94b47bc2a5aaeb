#include "common/mpi_program.hpp"

#include <dunlin/comm/communicator.hpp>

#include <fmt/format.h>

namespace dunlin::app {

int run_with_mpi(const Program& program, int argc, char** argv) {
  int provided = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  int status = static_cast<int>(Status::failed);
  try {
    status = run(program, {argv, static_cast<std::size_t>(argc)}, rank == 0);
  } catch (...) {
    // Only an Error is shared by all ranks. After anything else the others would wait for ever.
    fmt::print(stderr, "{}: rank {}: {}\n", program.name, rank, current_error().what());
    MPI_Abort(MPI_COMM_WORLD, status);
  }
  std::fflush(stdout);
  MPI_Finalize();
  return status;
}

}  // namespace dunlin::app
