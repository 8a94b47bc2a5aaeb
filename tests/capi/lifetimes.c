// Handles before MPI_Init, after MPI_Finalize, in the wrong order, and by the hundred thousand.

#include <dunlin/dunlin.h>

#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EXPECT(condition)                                                    \
  if (!(condition)) {                                                        \
    printf("line %d: %s (%s)\n", __LINE__, #condition, dunlin_last_error()); \
    exit(1);                                                                 \
  }

// MPI's profiling interface shows each communicator that the library makes or frees.
static long made = 0;
static long freed = 0;

int MPI_Comm_dup(MPI_Comm comm, MPI_Comm* newcomm) {
  ++made;
  return PMPI_Comm_dup(comm, newcomm);
}

int MPI_Comm_split_type(MPI_Comm comm, int split_type, int key, MPI_Info info, MPI_Comm* newcomm) {
  ++made;
  return PMPI_Comm_split_type(comm, split_type, key, info, newcomm);
}

int MPI_Dist_graph_create_adjacent(MPI_Comm comm, int indegree, const int sources[],
                                   const int sourceweights[], int outdegree,
                                   const int destinations[], const int destweights[], MPI_Info info,
                                   int reorder, MPI_Comm* graph) {
  ++made;
  return PMPI_Dist_graph_create_adjacent(comm, indegree, sources, sourceweights, outdegree,
                                         destinations, destweights, info, reorder, graph);
}

int MPI_Comm_free(MPI_Comm* comm) {
  ++freed;
  return PMPI_Comm_free(comm);
}

static int towards_one(const void* x, void* g, double* value, int64_t step, void* user) {
  (void)step, (void)user;
  *value = 0;
  *(double*)g = *(const double*)x - 1;
  return 0;
}

static void use_a_solver(dunlin_agent* agent, long number) {
  double x = 0;
  if (number % 100 == 0) {
    dunlin_solver* solver = NULL;
    EXPECT(dunlin_solver_create(agent, &solver) == DUNLIN_OK);
    EXPECT(dunlin_minimize(solver, "--steps 1 --step-size 0.5", DUNLIN_DOUBLE, &x, 1, towards_one,
                           NULL) == DUNLIN_OK);
    dunlin_solver_destroy(&solver);
  } else {
    dunlin_stepper* stepper = NULL;
    EXPECT(dunlin_stepper_create(agent, NULL, &stepper) == DUNLIN_OK);
    EXPECT(dunlin_step_with(stepper, DUNLIN_DOUBLE, &x, 1, towards_one, NULL, 0.5) == DUNLIN_OK);
    dunlin_stepper_destroy(&stepper);
  }
  EXPECT(x == 0.5);
}

static size_t bytes_in_use(void) { return mallinfo2().uordblks + mallinfo2().hblkhd; }

static void many_solvers_leak_nothing(MPI_Comm comm, long solvers, long per_agent) {
  size_t bytes = 0;
  for (long done = 0; done < solvers;) {
    if (done == solvers / 10) bytes = bytes_in_use();
    dunlin_agent* agent = NULL;
    EXPECT(dunlin_agent_create(comm, NULL, &agent) == DUNLIN_OK);
    for (long i = 0; i < per_agent; ++i) use_a_solver(agent, done++);
    dunlin_agent_destroy(&agent);
    EXPECT(made > 0 && made == freed);
  }
  const long growth = (long)bytes_in_use() - (long)bytes;
  printf("%ld solvers, %ld communicators, %ld more bytes in use\n", solvers, made, growth);
  EXPECT(growth < 1 << 15);
}

// By default each rank has 100,000 solvers of its own. With an argument the ranks share them, and
// each solver has its own agent, which takes minutes where ranks must wait for a core.
int main(int argc, char** argv) {
  dunlin_agent* agent = NULL;
  EXPECT(dunlin_agent_create(MPI_COMM_WORLD, NULL, &agent) == DUNLIN_BAD_INPUT && agent == NULL);
  EXPECT(strstr(dunlin_last_error(), "between MPI_Init and MPI_Finalize"));
  MPI_Init(&argc, &argv);
  EXPECT(dunlin_agent_create(MPI_COMM_NULL, NULL, &agent) == DUNLIN_BAD_INPUT);

  many_solvers_leak_nothing(argc > 1 ? MPI_COMM_WORLD : MPI_COMM_SELF, 100000, argc > 1 ? 1 : 50);
  many_solvers_leak_nothing(MPI_COMM_WORLD, 100, 1);

  dunlin_stepper* stepper = NULL;
  dunlin_averager* averager = NULL;
  double x = 0;
  EXPECT(dunlin_agent_create(MPI_COMM_WORLD, NULL, &agent) == DUNLIN_OK);
  EXPECT(dunlin_stepper_create(agent, NULL, &stepper) == DUNLIN_OK);
  EXPECT(dunlin_averager_create(agent, NULL, &averager) == DUNLIN_OK);
  dunlin_agent_destroy(&agent);
  dunlin_agent_destroy(&agent);
  EXPECT(dunlin_average(agent, DUNLIN_DOUBLE, &x, 1) == DUNLIN_BAD_INPUT);
  for (int k = 0; k < 100; ++k) {
    EXPECT(dunlin_step_with(stepper, DUNLIN_DOUBLE, &x, 1, towards_one, NULL, 0.5) == DUNLIN_OK);
  }
  EXPECT(x == 1);

  MPI_Finalize();
  EXPECT(dunlin_step(stepper, DUNLIN_DOUBLE, &x, &x, 1, 0.5) == DUNLIN_BAD_INPUT);
  EXPECT(dunlin_mix(averager, DUNLIN_DOUBLE, &x, 1) == DUNLIN_BAD_INPUT);
  EXPECT(dunlin_stepper_finish(stepper) == DUNLIN_BAD_INPUT);
  dunlin_stepper_destroy(&stepper);
  dunlin_averager_destroy(&averager);
  EXPECT(stepper == NULL && averager == NULL && x == 1);
  return 0;
}
