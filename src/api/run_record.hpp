#pragma once

#include <dunlin/base/error.hpp>
#include <dunlin/base/observer.hpp>
#include <dunlin/comm/communicator.hpp>

#include "io/metrics_file.hpp"
#include "io/run_folder.hpp"

namespace dunlin {

/// A run's folder from its claim to its summary, as all ranks see it. The root does the writing.
class RunRecord {
 public:
  /// Collective, as are `begin` and `finish`. It changes none of the run's files.
  RunRecord(const Communicator& comm, Path folder, const std::function<Claim()>& claim);

  bool has_finished() const { return finished_; }

  /// Keeps the checkpoints only if they are this run's, and it `resumes`.
  void begin(bool resumes);

  /// The same observer, which keeps metrics.csv too.
  Observer recording(Observer observer);

  /// The folder keeps the message of a run that has diverged.
  void note(const Error& error) const;

  /// Once result.h5 is in place.
  void finish(const Metrics& summary);

 private:
  const Communicator& comm_;
  Path path_;
  std::optional<RunFolder> folder_;
  std::optional<MetricsFile> metrics_;
  bool finished_ = false;
};

}  // namespace dunlin
