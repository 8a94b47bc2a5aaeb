#pragma once

#include "report/run.hpp"

namespace dunlin::report {

/// An option that bears on a run's figures.
struct Choice {
  std::string text;
  std::string identity;  ///< for a file its checksum, since files may move
  bool is_file = false;
  bool filled_in = false;
};

/// Without the seed, and with the number of agents.
using RunOptions = std::map<std::string, Choice>;

RunOptions options_of(const Run& run);

/// Values that both runs filled in may differ, as they do from seed to seed.
bool same_experiment(const RunOptions& a, const RunOptions& b);

/// Whether this column of metrics.csv measures the same thing in both: one loss, on the same data.
bool comparable(const RunOptions& a, const RunOptions& b, std::string_view column);

/// An option, and its value in each of some experiments: empty where it is unset.
struct OptionColumn {
  std::string name;
  std::vector<std::string> values;

  bool differs() const;
};

std::vector<OptionColumn> option_columns(const std::vector<RunOptions>& experiments);

}  // namespace dunlin::report
