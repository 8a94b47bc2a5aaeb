#include "api/option_tables.hpp"

#include <dunlin/api/learning.hpp>
#include <dunlin/api/minimization.hpp>
#include <dunlin/api/stepping.hpp>
#include <dunlin/api/training.hpp>

namespace dunlin {
namespace {

template <class T>
Options method_options(T& o) {
  return joined(
      {{option("method", "NAME", fmt::format("{}", fmt::join(method_names(), ", ")), o.method),
        option("momentum", "B", "of the methods that have one", o.momentum)},
       gossip_options(o.gossip)});
}

Option schedule_option(std::string& schedule) {
  return option("schedule", "NAME", "step, constant, cosine or diminishing", schedule);
}

}  // namespace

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
          option("device", "NAME", "cpu or cuda", agent.device),
          with_word(option("threads", "N", "per rank; auto takes the cores that it has to itself",
                           agent.threads),
                    "auto", agent.threads, 0),
          option("seed", "N", "decides everything that is random", agent.seed)};
}

Options gossip_options(GossipOptions& gossip) {
  return {
      option("rounds", "N", "mixing rounds per step", gossip.rounds),
      flag("chebyshev", "combine the rounds by Chebyshev's recurrence", gossip.chebyshev),
      option("local-steps", "N", "mix only in the last of every so many steps", gossip.local_steps),
      option("compress", "NAME", "none, bf16, sign or top-k:FRACTION", gossip.compress),
      option("consensus-step", "GAMMA",
             "the share of a compressed round to take [by the compressor]", gossip.consensus_step)};
}

Options step_options(StepOptions& o) { return method_options(o); }

Options minimize_options(MinimizeOptions& o) {
  return joined(
      {method_options(o),
       {option("steps", "N", "the length of the run", o.steps),
        option("step-size", "ETA", "the first step size", o.step_size), schedule_option(o.schedule),
        option("report-every", "N", "steps between reports", o.report_every)}});
}

Options train_options(TrainOptions& o) {
  Option epochs =
      option("epochs", "N", "the length of the run [10, or more on small data]", o.epochs);
  Option steps = option("steps", "N", "the length in steps instead", o.steps);
  epochs.replaces = steps.name;
  steps.replaces = epochs.name;
  const Options objective{
      option("model", "NAME", "linear, mlp, cnn, resnet20, resnet18 or resnet50", o.model),
      option("hidden", "N", "the widths of the mlp's hidden layers", o.hidden),
      option("loss", "NAME", "cross-entropy, hinge, absolute, squared or quantile:Q", o.loss),
      option("l1", "L", "adds L |w|_1 over the weights", o.l1),
      option("weight-decay", "L", "adds (L/2) |w|^2 over the weights", o.weight_decay)};
  const Options run{
      epochs,
      steps,
      with_word(option("batch", "N|full", "samples per agent and step", o.batch), "full", o.batch,
                TrainOptions::full_batch),
      option("step-size", "ETA", "the first step size [chosen from the model and the data]",
             o.step_size),
      option("precondition", "auto|on|off",
             "step in units that suit the data; auto does so if there is no --step-size",
             o.precondition),
      schedule_option(o.schedule),
      option("report-every", "N", "steps between reports [an epoch, or several in a long run]",
             o.report_every),
      option("init", "NAME", "uniform or zeros", o.init),
      flag("standardize", "leave inputs and regression targets in their own units", o.standardize),
      flag("augment", "pad images by 4, crop and flip them at random", o.augment)};
  return joined({objective, method_options(o), run});
}

Option preset_option(std::string& preset) {
  return unrecorded(
      option("preset", "paper", "the paper's protocol; other options override it", preset));
}

void apply_preset(const std::string& preset, TrainOptions& o) {
  if (!preset.empty())
    o = choose<TrainOptions>("preset", preset, {{"paper", with_paper_protocol(o)}});
}

Options learn_options(LearnOptions& o) {
  return {
      option("method", "NAME", "dmsp, or the baselines cloud-ksvd, d4l and destiny", o.method),
      with_word(option("rounds", "N|auto", "mixing rounds per iteration", o.rounds), "auto",
                o.rounds, {}),
      flag("chebyshev", "combine the rounds by Chebyshev's recurrence", o.chebyshev),
      option("iterations", "N", "a fixed count [until the agents agree that it has converged]",
             o.iterations),
      option("tolerance", "T", "converged means that no atom moves further in an iteration",
             o.tolerance),
      with_word(
          option("refine", "N|auto", "refinement steps; auto goes on while they help", o.refine),
          "auto", o.refine, {}),
      flag("orthogonal", "the dictionary is known to be orthogonal: no whitening", o.orthogonal),
      flag("plain", "the paper's algorithm exactly: no whitening, shift, tracking or refinement",
           o.plain),
      flag("keep-outliers", "learn from samples far beyond the others too", o.keep_outliers),
      option("score", "K", "also report how well K atoms approximate a sample", o.score),
      option("nonzeros", "N", "of cloud-ksvd: the atoms in a sample [a tenth of them]", o.nonzeros),
      option("step-size", "ETA", "of d4l and destiny", o.step_size),
      option("penalty", "L", "of d4l on the codes, and of destiny on the constraint", o.penalty)};
}

void require_same(const Communicator& comm, const Options& options,
                  const std::vector<std::pair<std::string, bool>>& parts) {
  std::vector<std::string> facts = facts_of(options);
  for (const auto& [name, given] : parts) facts.push_back((given ? "its " : "no ") + name);
  comm.require_same(facts);
}

}  // namespace dunlin
