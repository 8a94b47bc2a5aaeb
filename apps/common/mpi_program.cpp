#include "common/mpi_program.hpp"

#include <dunlin/comm/communicator.hpp>

#include "common/launch.hpp"
#include "common/stopping.hpp"

#include <fmt/format.h>

#include <thread>

namespace dunlin::app {

namespace {

/// A launcher ends all tasks when one fails, and the first must have spoken by then.
void let_the_first_task_speak() { std::this_thread::sleep_for(std::chrono::seconds(1)); }

}  // namespace

int run_with_mpi(const Program& program, int argc, char** argv) {
  listen_for_stop_signals();
  const Launch launch = find_launch();
  if (cannot_join(launch)) {
    if (launch.task == 0) fmt::print(stderr, "{}: {}\n", program.name, launch.complaint());
    if (launch.task > 0) let_the_first_task_speak();
    return static_cast<int>(Status::bad_input);
  }
  skip_networks_if_alone(launch);
  int provided = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  int rank = 0;
  int ranks = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  const bool astray = ranks == 1 && launch.task > 0;
  int status = static_cast<int>(Status::failed);
  try {
    status = run(program, {argv, static_cast<std::size_t>(argc)}, rank == 0 && !astray);
  } catch (...) {
    // Only an Error is shared by all ranks. After anything else the others would wait for ever.
    fmt::print(stderr, "{}: rank {}: {}\n", program.name, rank, current_error().what());
    MPI_Abort(MPI_COMM_WORLD, status);
  }
  if (astray) let_the_first_task_speak();
  std::fflush(stdout);
  ignore_stop_signals();
  MPI_Finalize();
  return status;
}

}  // namespace dunlin::app
