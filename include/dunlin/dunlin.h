/** @file
 * Dunlin for C, from C99.
 *
 * Functions that return an `int` return a dunlin_status. Unless it says otherwise, a function is
 * collective: all ranks of the agent's communicator call it, in the same order, and all get the
 * same status. `options` are written as on the command line, such as "--topology ring --seed 3",
 * and may be NULL. No function keeps the address of an array after it returns. A null handle has no
 * communicator, so only the rank that passes it is told.
 */
#ifndef DUNLIN_DUNLIN_H
#define DUNLIN_DUNLIN_H

#include <dunlin/base/export.h>

#include <mpi.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/** The values are the executables' exit statuses. */
enum dunlin_status {
  DUNLIN_OK = 0,
  DUNLIN_FAILED = 1, /**< a callback's error, a lack of memory, a full disk */
  DUNLIN_BAD_INPUT = 2,
  DUNLIN_DIVERGED = 3,
  DUNLIN_STOPPED = 75 /**< by an observer */
};

/** The `type` of an array's elements. */
enum dunlin_type { DUNLIN_FLOAT = 4, DUNLIN_DOUBLE = 8 };

/** What a loss takes as its target. */
enum dunlin_task {
  DUNLIN_REGRESSION = 0, /**< a value, for one output */
  DUNLIN_CLASSES = 1     /**< the index of a class, from 0, with an output for each */
};

typedef struct dunlin_agent dunlin_agent;       /**< a rank's place in the graph */
typedef struct dunlin_averager dunlin_averager; /**< mixes a buffer inside your loop */
typedef struct dunlin_stepper dunlin_stepper;   /**< steps a method inside your loop */
typedef struct dunlin_solver dunlin_solver;     /**< runs whole solves, and keeps the last result */

/** The message of this thread's last failed call, until the next one fails. Not collective. */
DUNLIN_API const char* dunlin_last_error(void);

/** @name Callbacks
 * Each returns 0, or any other code to fail the run on all ranks. They run on the calling thread,
 * and must not communicate. `user` is the pointer that you passed with them.
 * @{ */

/** Adds a subgradient at x to g, which comes as zeros, and may set the `value` at x. Both arrays
 * have the size and the type of your vector. Steps count from 0. */
typedef int dunlin_subgradient(const void* x, void* g, double* value, int64_t step, void* user);

/** Replaces each of `count` elements y by a subgradient of φ at y. */
typedef int dunlin_phi(double* y, size_t count, void* user);

/** Sets one sample's loss `value`, and its `slope` with respect to each of `count` outputs. */
typedef int dunlin_loss(const double* outputs, size_t count, double target, double* value,
                        double* slope, void* user);

/** Is told that `done` steps are. DUNLIN_STOPPED, from any rank, soon ends the run with a
 * checkpoint. */
typedef int dunlin_observer(const dunlin_solver* solver, int64_t done, void* user);

/** @}
 * @name Agents
 * @{ */

/** Duplicates `comm`. The options are --topology, --weights, --directed, --time-varying,
 * --precision, --device, --threads and --seed. */
DUNLIN_API int dunlin_agent_create(MPI_Comm comm, const char* options, dunlin_agent** agent);

/** The same on your own graph: this rank sends to `count` others. Without --directed they also
 * send back. MPI_PROC_NULL is skipped. */
DUNLIN_API int dunlin_agent_create_graph(MPI_Comm comm, const char* options, const int* neighbours,
                                         size_t count, dunlin_agent** agent);

/** The same for a Fortran communicator. A negative `count` takes the graph from the options. */
DUNLIN_API int dunlin_agent_create_fortran(MPI_Fint comm, const char* options,
                                           const int* neighbours, int count, dunlin_agent** agent);

/** Frees a handle, and sets it to NULL. Handles may be destroyed in any order, when they are NULL
 * already, and after MPI_Finalize. */
DUNLIN_API void dunlin_agent_destroy(dunlin_agent** agent);
DUNLIN_API void dunlin_averager_destroy(dunlin_averager** averager);
DUNLIN_API void dunlin_stepper_destroy(dunlin_stepper** stepper);
DUNLIN_API void dunlin_solver_destroy(dunlin_solver** solver);

/** @}
 * @name Averaging
 * @{ */

/** Replaces x by the ranks' mean, to rounding, by exchanges with the neighbours. */
DUNLIN_API int dunlin_average(dunlin_agent* agent, int type, void* x, size_t size);

/** The options are --rounds, --chebyshev, --local-steps, --compress and --consensus-step. */
DUNLIN_API int dunlin_averager_create(dunlin_agent* agent, const char* options,
                                      dunlin_averager** averager);

/** x ← Wx. The first call fixes the type and the size, and later ones wait only for the
 * neighbours. */
DUNLIN_API int dunlin_mix(dunlin_averager* averager, int type, void* x, size_t size);

/** Returns a failure of the last calls that has not reached all ranks yet. */
DUNLIN_API int dunlin_averager_finish(dunlin_averager* averager);

/** @}
 * @name Steps
 * The first step fixes the type and the size of x, and later ones wait only for the neighbours. So
 * all ranks hear of a failure from one later step, or from dunlin_stepper_finish.
 * @{ */

/** The options are --method, --momentum and those of an averager. */
DUNLIN_API int dunlin_stepper_create(dunlin_agent* agent, const char* options,
                                     dunlin_stepper** stepper);

/** Begins afresh, with DSGD-M and your φ as the method. */
DUNLIN_API int dunlin_stepper_set_phi(dunlin_stepper* stepper, dunlin_phi* phi, void* user);

/** Steps x in place, with the subgradient g that you have computed at x. */
DUNLIN_API int dunlin_step(dunlin_stepper* stepper, int type, void* x, const void* g, size_t size,
                           double step_size);

/** The same, but it asks for the subgradient while x travels. */
DUNLIN_API int dunlin_step_with(dunlin_stepper* stepper, int type, void* x, size_t size,
                                dunlin_subgradient* subgradient, void* user, double step_size);

/** Moves large messages on. A long subgradient should call it often. Not collective. */
DUNLIN_API int dunlin_stepper_advance(dunlin_stepper* stepper);

/** Returns a failure that has not reached all ranks yet. Call it after the last step. */
DUNLIN_API int dunlin_stepper_finish(dunlin_stepper* stepper);

/** @}
 * @name Whole solves
 * Each also takes --checkpoints DIR and --checkpoint-every N, and resumes from that folder.
 * @{ */

/** Neither this nor the three setters is collective. A NULL callback unsets one. */
DUNLIN_API int dunlin_solver_create(dunlin_agent* agent, dunlin_solver** solver);

/** `on_step` follows every step. `on_report` follows every epoch or iteration, whose figures
 * dunlin_solver_metric then gives. */
DUNLIN_API int dunlin_solver_observe(dunlin_solver* solver, dunlin_observer* on_step,
                                     dunlin_observer* on_report, void* user);

/** Makes DSGD-M with your φ the method of dunlin_minimize and dunlin_train. */
DUNLIN_API int dunlin_solver_set_phi(dunlin_solver* solver, dunlin_phi* phi, void* user);

/** Makes yours the loss of dunlin_train. `task` is a dunlin_task. */
DUNLIN_API int dunlin_solver_set_loss(dunlin_solver* solver, int task, dunlin_loss* loss,
                                      void* user);

/** Minimises the sum of the ranks' objectives. x is the start, then this rank's iterate, and on
 * return the ranks' mean. The options are --step-size, which is required, --steps, --schedule,
 * --report-every and those of a stepper. */
DUNLIN_API int dunlin_minimize(dunlin_solver* solver, const char* options, int type, void* x,
                               size_t size, dunlin_subgradient* subgradient, void* user);

/** Trains a model on a copy of this rank's `count` samples, which lie end to end, with a label or
 * value for each. The options are those of `dunlin-dsgd train` that choose the model, the loss, the
 * method and its steps, with --preset, and --shape HEIGHT WIDTH CHANNELS for images. The graph and
 * the device are the agent's. It reads no data file and writes no run's folder, so it has no --data
 * or --out. */
DUNLIN_API int dunlin_train(dunlin_solver* solver, const char* options, int type,
                            const void* samples, const double* targets, size_t count,
                            size_t features);

/** Learns a dictionary in the same way, with the options of `dunlin-dmsp learn` that choose the
 * method and its iterations. */
DUNLIN_API int dunlin_learn(dunlin_solver* solver, const char* options, int type,
                            const void* samples, size_t count, size_t features);

/** Takes the model from the folder of a finished `dunlin-dsgd train`. Not collective. */
DUNLIN_API int dunlin_solver_load(dunlin_solver* solver, const char* folder);

/** Sets a label or value for each of `count` samples, by the model that the solver has trained or
 * loaded. Not collective. */
DUNLIN_API int dunlin_predict(dunlin_solver* solver, int type, const void* samples, size_t count,
                              size_t features, double* predictions);

/** A figure of the last solve's summary, or during a solve one of its last report, by its name in
 * summary.json or metrics.csv. Not collective. */
DUNLIN_API int dunlin_solver_metric(const dunlin_solver* solver, const char* name, double* value);

/** An array of the last result, row after row, until the next solve. Not collective.
 * - After dunlin_learn: dictionary and own_dictionary, with an atom in each row, and offset.
 * - After dunlin_train: parameters, own_parameters, statistics, input_mean, input_deviation,
 *   classes, target_mean and target_deviation, each as one row. */
DUNLIN_API int dunlin_solver_array(const dunlin_solver* solver, const char* name,
                                   const double** values, size_t* rows, size_t* columns);

/** @} */

#ifdef __cplusplus
}
#endif

#endif
