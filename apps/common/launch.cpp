#include "common/launch.hpp"

#include "base/choice.hpp"

#include <mpi.h>

#include <tuple>

namespace dunlin::app {
namespace {

std::optional<int> number_in(const char* variable) {
  const char* text = std::getenv(variable);
  return text != nullptr ? parse_number<int>(text) : std::nullopt;
}

}  // namespace

std::string Launch::complaint() const {
  return fmt::format(
      "{} has {} tasks, but MPI cannot join them into one job: the PMI is wrong or missing; {}",
      launcher, tasks, remedy);
}

// An mpirun inside a SLURM job has the last word on the number of tasks.
Launch find_launch() {
  const Launch mpirun{"mpirun", "use the mpirun of the MPI that Dunlin was built with"};
  const Launch slurm{"SLURM", "start them with srun --mpi=pmix, or a single rank with srun -n 1"};
  const bool by_srun = number_in("PMI_SIZE") == number_in("SLURM_STEP_NUM_TASKS");
  for (const auto& [launch, task, tasks] :
       {std::tuple{mpirun, "OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"},
        {by_srun ? slurm : mpirun, "PMI_RANK", "PMI_SIZE"},
        {slurm, "SLURM_PROCID", "SLURM_NTASKS"}}) {
    if (!number_in(task) || !number_in(tasks)) continue;
    return {launch.launcher, launch.remedy, *number_in(task), *number_in(tasks)};
  }
  return {};
}

bool cannot_join([[maybe_unused]] const Launch& launch) {
#if defined(OPEN_MPI) && OMPI_MAJOR_VERSION < 5
  if (launch.tasks <= 1 || !number_in("SLURM_STEP_NUM_TASKS") || number_in("PMIX_RANK"))
    return false;
  int unused = 0;
  MPI_T_init_thread(MPI_THREAD_SINGLE, &unused);
  bool has_older_pmi = false;
  for (const char* setting : {"pmix_s1_priority", "pmix_s2_priority", "pmix_cray_priority"}) {
    has_older_pmi = has_older_pmi || MPI_T_cvar_get_index(setting, &unused) == MPI_SUCCESS;
  }
  MPI_T_finalize();
  return !has_older_pmi;
#else
  return false;
#endif
}

// Doing without the daemon would save as much again, but such processes then fail at random.
void skip_networks_if_alone(const Launch& launch) {
  if (launch.launcher.empty() && !number_in("PMIX_RANK")) setenv("OMPI_MCA_pml", "ob1", 0);
}

void require_whole_job() {
  int ranks = 0;
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  const Launch launch = find_launch();
  if (ranks > 1 || launch.tasks <= 1) return;
  refuse("{}", launch.complaint());
}

}  // namespace dunlin::app
