#pragma once

#include <dunlin/api/agent.hpp>
#include <dunlin/io/dataset.hpp>

#include "api/option_tables.hpp"

namespace dunlin::app {

/// The options that both solvers take.
struct SharedOptions {
  /// All options of a solver, with its `own` among them.
  Options declare(bool with_targets, const Options& own);

  DataSource source;
  AgentOptions agent;
  std::string out;
  std::string start_from = {};
  std::optional<std::int64_t> checkpoint_every = {};
  std::string time_limit = {};
  std::string config = {};
  std::string progress = "auto";
  bool overwrite = false;
  bool save_agents = false;
};

/// The flags that this solver had in effect set, in the releases that did not have them.
Settings former_options(std::string_view solver);

}  // namespace dunlin::app
