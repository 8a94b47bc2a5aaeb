#include "common/shared_options.hpp"

namespace dunlin::app {

Options SharedOptions::declare(bool with_targets, const Options& own) {
  Options data{option("data", "PATH", "an HDF5 file, or a folder of shard-*.h5", source.path),
               option("x", "NAME", "the dataset that holds the samples", source.x)};
  if (with_targets)
    data.push_back(option("y", "NAME", "the dataset of labels or targets", source.y));
  const Options run{
      option("out", "DIR", "the run's folder; the same command again resumes", out),
      unrecorded(
          flag("overwrite", "replace another run, or a finished one, in the folder", overwrite)),
      option("start-from", "DIR", "begin at the result of another run", start_from),
      option("checkpoint-every", "N", "steps between checkpoints [every two minutes]",
             checkpoint_every),
      option("time-limit", "TIME", "stop with a checkpoint after 90 (seconds), 30m, 2h or 1:30:00",
             time_limit),
      flag("save-agents", "also store each agent's own iterate", save_agents),
      unrecorded(
          option("config", "FILE", "read options from a TOML file; those given here win", config)),
      unrecorded(option("progress", "STYLE", "auto, bar, lines or none", progress))};
  return joined({data, own, graph_options(agent), device_options(agent), run});
}

Settings former_options(std::string_view solver) {
  if (solver == "learn") return {{"keep-outliers", true}};
  return {};
}

}  // namespace dunlin::app
