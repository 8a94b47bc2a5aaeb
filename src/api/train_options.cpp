#include "api/train_options.hpp"

#include "api/method_choice.hpp"
#include "backends/backend.hpp"
#include "base/choice.hpp"
#include "nn/executor.hpp"
#include "nn/sparse_linear.hpp"
#include "objective/targets.hpp"

#include <cmath>

namespace dunlin {
namespace {

constexpr std::int64_t most_steps = 1'000'000'000'000;

}  // namespace

TrainOptions with_paper_protocol(TrainOptions options) {
  options.model = "resnet50";
  options.weight_decay = 5e-4;
  options.epochs = 200;
  options.steps.reset();
  options.batch = 128;
  options.step_size = step_kind(options.method) == StepKind::normalized ? 1e-4 : 0.2;
  options.schedule = "step";
  options.augment = true;
  return options;
}

void check_options(const TrainOptions& options) {
  constexpr double large = 1e30;
  require_range("l1", options.l1, 0, large);
  require_range("weight-decay", options.weight_decay, 0, large);
  method_of(options);
  if (options.batch == 0) refuse("--batch must be at least 1, or full");
  for (const std::size_t width : options.hidden) require_range("hidden", width, 1, 1'000'000);
  if (options.epochs && options.steps) refuse("give --epochs or --steps, not both");
  if (options.epochs) require_range("epochs", *options.epochs, 1e-9, 1e9);
  if (options.steps) require_range("steps", *options.steps, 1, most_steps);
  if (options.report_every) require_range("report-every", *options.report_every, 1, most_steps);
  if (options.step_size) require_step_size(*options.step_size);
}

Loss loss_of(const TrainOptions& options) {
  return options.own_loss ? *options.own_loss : loss_named(options.loss);
}

nn::Plan plan_of(const TrainOptions& options, Shape input, const Coding& coding) {
  const std::size_t outputs = count_outputs(coding, loss_of(options).task);
  nn::Plan plan =
      nn::make_plan(options.own_network ? options.own_network(outputs)
                                        : nn::network_named(options.model, outputs, options.hidden),
                    input);
  const std::size_t given = plan.operations.back().out.shape.size();
  if (given != outputs) refuse("the network has {} outputs, and the loss needs {}", given, outputs);
  return plan;
}

std::unique_ptr<Model> make_model(Agent& agent, const nn::Plan& plan, const Inputs& inputs,
                                  std::size_t batch) {
  if (inputs.samples.sparse)
    return std::make_unique<nn::SparseLinear>(plan, inputs, agent.device());
  return std::make_unique<nn::Executor>(plan, batch, agent.device(), agent.backend());
}

void add_identity(const TrainOptions& options, std::int64_t steps, Identity& identity) {
  add_line(identity, "model", options.model);
  add_line(identity, "hidden", fmt::to_string(fmt::join(options.hidden, " ")));
  add_line(identity, "loss", options.loss);
  add_line(identity, "l1", options.l1);
  add_line(identity, "weight-decay", options.weight_decay);
  add_line(identity, "method", options.method);
  add_line(identity, "momentum", options.momentum);
  add_line(identity, "steps", steps);
  add_line(identity, "batch", options.batch);
  add_line(identity, "step-size", *options.step_size);
  add_line(identity, "schedule", options.schedule);
  add_line(identity, "precondition", options.precondition);
  add_line(identity, "init", options.init);
  add_line(identity, "standardize", options.standardize);
  add_line(identity, "augment", options.augment);
  add_line(identity, "rounds", options.gossip.rounds);
  add_line(identity, "chebyshev", options.gossip.chebyshev);
  add_line(identity, "local-steps", options.gossip.local_steps);
  add_line(identity, "compress", options.gossip.compress);
  add_line(identity, "consensus-step", options.gossip.consensus_step.value_or(0));
}

std::optional<std::int64_t> given_steps(const TrainOptions& options, std::int64_t steps_per_epoch) {
  if (!options.epochs) return options.steps;
  const double steps = std::round(*options.epochs * static_cast<double>(steps_per_epoch));
  if (steps > most_steps) refuse("--epochs {} is more than {} steps", *options.epochs, most_steps);
  return std::max<std::int64_t>(static_cast<std::int64_t>(steps), 1);
}

}  // namespace dunlin
