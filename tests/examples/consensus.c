// Each rank of a chain has a reading, and all learn the mean from their neighbours alone.

#include <dunlin/dunlin.h>

#include <math.h>
#include <stdio.h>

static void check(int status) {
  if (status == DUNLIN_OK) return;
  fprintf(stderr, "%s\n", dunlin_last_error());
  MPI_Abort(MPI_COMM_WORLD, status);
}

int main(int argc, char** argv) {
  int threads, rank, ranks;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &threads);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  double x[2] = {rank, 1}, y[2] = {rank, 1};

  dunlin_agent* agent;
  check(dunlin_agent_create(MPI_COMM_WORLD, "--topology path", &agent));
  check(dunlin_average(agent, DUNLIN_DOUBLE, x, 2));  // x is now the mean

  dunlin_averager* averager;
  check(dunlin_averager_create(agent, NULL, &averager));
  for (int round = 0; round < 10 * ranks * ranks; ++round) {
    check(dunlin_mix(averager, DUNLIN_DOUBLE, y, 2));  // y is nearer the mean
  }
  check(dunlin_averager_finish(averager));
  dunlin_averager_destroy(&averager);
  dunlin_agent_destroy(&agent);

  const double mean = (ranks - 1) / 2.0;
  if (rank == 0) printf("the mean is %g; found %g and %g\n", mean, x[0], y[0]);
  MPI_Finalize();
  return fabs(x[0] - mean) < 1e-12 && fabs(y[0] - mean) < 1e-9 ? 0 : 1;
}
