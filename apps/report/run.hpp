#pragma once

#include "io/metrics_file.hpp"
#include "io/settings.hpp"

namespace dunlin::report {

/// A run that was stopped or killed is `unfinished`.
enum class Condition { finished, not_converged, running, unfinished, diverged };

/// What a run's folder holds at this moment.
struct Run {
  Path folder;       ///< absolute
  std::string name;  ///< its path below the folder of all runs
  Config config;
  MetricsTable history;  ///< thinned in the same way for every run
  Metrics figures;       ///< the summary, and then the last row
  Condition condition = Condition::unfinished;
  std::string last_words;  ///< of a run that has diverged

  bool ended() const { return condition <= Condition::not_converged; }

  /// NaN where the run has no such column.
  double cell(std::size_t row, std::string_view column) const;

  /// An entry of config.toml, or an empty string.
  std::string option(const std::string& key) const;
  std::string fact(const std::string& key) const;
};

struct FoundRuns {
  std::vector<Run> runs;
  Path parent;
  std::vector<std::string> left_out;  ///< why, for each unreadable run or named folder without any
};

/// The runs in these folders and a few levels below. Whatever else is there is passed over.
FoundRuns find_runs(const std::vector<std::string>& paths);

}  // namespace dunlin::report
