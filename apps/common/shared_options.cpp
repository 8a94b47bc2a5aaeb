#include "common/shared_options.hpp"

namespace dunlin::app {

Options graph_options(AgentOptions& agent) {
  return {option("topology", "GRAPH",
                 "ring, path, star, complete, grid, torus, hypercube, exponential, one-peer, "
                 "erdos-renyi:P, regular:K, or a graph file",
                 agent.topology),
          flag("directed", "a random graph's or a file's edges go one way", agent.directed),
          flag("time-varying", "draw a random graph again in each round", agent.time_varying),
          option("weights", "RULE", "metropolis, laplacian, out-degree or file", agent.weights)};
}

Options device_options(AgentOptions& agent) {
  return {option("precision", "TYPE", "f32, f64, or bf16 for products in bf16", agent.precision),
          option("device", "NAME", "what to compute on", agent.device),
          with_word(option("threads", "N", "per rank; auto takes the cores that it has to itself",
                           agent.threads),
                    "auto", agent.threads, 0),
          option("seed", "N", "decides everything that is random", agent.seed)};
}

Options SharedOptions::declare(bool with_targets, const Options& own) {
  Options all{option("data", "PATH", "an HDF5 file, or a folder of shard-*.h5", source.path),
              option("x", "NAME", "the dataset that holds the samples", source.x)};
  if (with_targets)
    all.push_back(option("y", "NAME", "the dataset of labels or targets", source.y));
  for (const Options& more : {own, graph_options(agent), device_options(agent)}) {
    all.insert(all.end(), more.begin(), more.end());
  }
  all.insert(all.end(),
             {option("out", "DIR", "the run's folder; the same command again resumes", out),
              unrecorded(flag("overwrite", "replace another run, or a finished one, in the folder",
                              overwrite)),
              option("start-from", "DIR", "begin at the result of another run", start_from),
              option("checkpoint-every", "N", "steps between checkpoints [every two minutes]",
                     checkpoint_every),
              option("time-limit", "TIME",
                     "stop with a checkpoint after 90 (seconds), 30m, 2h or 1:30:00", time_limit),
              flag("save-agents", "also store each agent's own iterate", save_agents),
              unrecorded(option("config", "FILE",
                                "read options from a TOML file; those given here win", config)),
              unrecorded(option("progress", "STYLE", "auto, bar, lines or none", progress))});
  return all;
}

}  // namespace dunlin::app
