#include <dunlin/api/training.hpp>

#include "api/result_files.hpp"
#include "base/choice.hpp"
#include "common/job.hpp"
#include "dsgd/commands.hpp"

namespace dunlin::app {
namespace {

Options train_options(TrainOptions& o, std::string& test, std::string& preset) {
  Option epochs =
      option("epochs", "N", "the length of the run [10, or more on small data]", o.epochs);
  Option steps = option("steps", "N", "the length in steps instead", o.steps);
  epochs.replaces = steps.name;
  steps.replaces = epochs.name;
  return {
      option("test", "PATH", "data to score the agents' mean model on, every epoch", test),
      option("model", "NAME", "linear, mlp, cnn, resnet20, resnet18 or resnet50", o.model),
      option("hidden", "N", "the widths of the mlp's hidden layers", o.hidden),
      option("loss", "NAME", "cross-entropy, hinge, absolute, squared or quantile:Q", o.loss),
      option("l1", "L", "adds L |w|_1 over the weights", o.l1),
      option("weight-decay", "L", "adds (L/2) |w|^2 over the weights", o.weight_decay),
      option("method", "NAME", fmt::format("{}", fmt::join(method_names(), ", ")), o.method),
      option("momentum", "B", "of the methods that have one", o.momentum),
      option("rounds", "N", "mixing rounds per step", o.gossip.rounds),
      flag("chebyshev", "combine the rounds by Chebyshev's recurrence", o.gossip.chebyshev),
      option("local-steps", "N", "mix only in the last of every so many steps",
             o.gossip.local_steps),
      option("compress", "NAME", "none, bf16, sign or top-k:FRACTION", o.gossip.compress),
      option("consensus-step", "GAMMA",
             "the share of a compressed round to take [by the compressor]",
             o.gossip.consensus_step),
      epochs,
      steps,
      with_word(option("batch", "N|full", "samples per agent and step", o.batch), "full", o.batch,
                TrainOptions::full_batch),
      option("step-size", "ETA", "the first step size [chosen from the model and the data]",
             o.step_size),
      option("precondition", "auto|on|off",
             "step in units that suit the data; auto does so if there is no --step-size",
             o.precondition),
      option("schedule", "NAME", "step, constant, cosine or diminishing", o.schedule),
      option("init", "NAME", "uniform or zeros", o.init),
      flag("standardize", "leave inputs and regression targets in their own units", o.standardize),
      flag("augment", "pad images by 4, crop and flip them at random", o.augment),
      unrecorded(
          option("preset", "paper", "the paper's protocol; other options override it", preset))};
}

}  // namespace

void train(const Arguments& arguments) {
  TrainOptions options;
  std::string test_path;
  std::string preset;
  Job job("train", train_options(options, test_path, preset));
  job.parse(arguments, [&] {
    if (preset.empty()) return;
    options = choose<TrainOptions>("preset", preset, {{"paper", with_paper_protocol(options)}});
  });

  Samples data = job.load("training-data", job.source().path, /*with_targets=*/true);
  std::optional<Samples> test;
  if (!test_path.empty()) test = job.load("test-data", test_path, /*with_targets=*/true);
  std::optional<TrainResult> start;
  job.load_start(
      [&](const Path& path) { return std::span(start.emplace(read_model(path)).parameters); });
  job.keep_earlier_choices();
  Training training(job.agent(), options, std::move(data), std::move(test),
                    start ? &*start : nullptr);
  const bool starts = std::exchange(start, std::nullopt).has_value();
  options = training.options();
  if (!job.begin()) return;
  if (lower_case(options.init) == "zeros" && lower_case(options.model) != "linear" && !starts) {
    job.say("From --init zeros no gradient passes a ReLU, so only the last biases will learn.");
  }

  const TrainResult result = job.run(training);
  job.finish(result.summary,
             [&](hdf5::Writer& file) { write_model(file, result, job.stored_type()); },
             result.own_parameters, {result.parameters.size()});
}

}  // namespace dunlin::app
