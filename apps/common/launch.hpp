#pragma once

#include <string>
#include <string_view>

namespace dunlin::app {

/// The job as the launcher of this process sees it, which MPI may not.
struct Launch {
  std::string_view launcher = {};
  std::string_view remedy = {};
  int task = 0;
  int tasks = 1;

  /// Why the tasks cannot run as they were started.
  std::string complaint() const;
};

Launch find_launch();

/// Whether MPI_Init would abort on each of these tasks, as Open MPI 4 does under a PMI that it
/// lacks.
bool cannot_join(const Launch& launch);

/// Before MPI_Init: saves a process without a launcher the 0.2 s of a search for fabrics.
void skip_networks_if_alone(const Launch& launch);

/// Refuses a job of one rank that is one of several tasks, as the wrong PMI makes them.
void require_whole_job();

}  // namespace dunlin::app
