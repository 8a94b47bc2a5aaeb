// The ranks find the median of all their readings, which minimises the sum of |x - reading|.

#include <dunlin/dunlin.h>

#include <math.h>
#include <stdio.h>

enum { count = 5 };

static int subgradient(const void* x, void* g, double* value, int64_t step, void* readings) {
  (void)step;
  for (int i = 0; i < count; ++i) {
    const double error = *(const double*)x - ((const double*)readings)[i];
    *value += fabs(error);
    *(double*)g += (error > 0) - (error < 0);
  }
  return 0;
}

static int show(const dunlin_solver* solver, int64_t done, void* user) {
  (void)user;
  double objective;
  const int status = dunlin_solver_metric(solver, "objective", &objective);
  if (status == DUNLIN_OK) printf("step %ld: %g\n", (long)done, objective);
  return status;
}

int main(int argc, char** argv) {
  int threads, rank;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &threads);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  double readings[count] = {2 - rank, 2.5, 3, 4 + rank, 1000};
  double x = 0;

  dunlin_agent* agent = NULL;
  dunlin_solver* solver = NULL;
  const char* options = "--steps 2000 --step-size 0.1 --schedule cosine --report-every 500";
  const int failed = dunlin_agent_create(MPI_COMM_WORLD, NULL, &agent) ||
                     dunlin_solver_create(agent, &solver) ||
                     dunlin_solver_observe(solver, NULL, rank == 0 ? show : NULL, NULL) ||
                     dunlin_minimize(solver, options, DUNLIN_DOUBLE, &x, 1, subgradient, readings);
  if (failed && rank == 0) fprintf(stderr, "%s\n", dunlin_last_error());
  dunlin_solver_destroy(&solver);
  dunlin_agent_destroy(&agent);

  if (rank == 0) printf("the median is 3; found %g\n", x);
  MPI_Finalize();
  return !failed && fabs(x - 3) < 1e-4 ? 0 : 1;
}
