#include "api/train_options.hpp"

#include "base/choice.hpp"
#include "data/batches.hpp"

#include <cmath>

namespace dunlin {
namespace {

constexpr std::int64_t most_steps = 1'000'000'000'000;

bool normalizes(std::string_view method) { return step_kind(method) == StepKind::normalized; }

/// Where only W's columns sum to 1, an agent's step is divided by its weight, which is at times
/// far under 1. This is a low quantile of those weights.
double low_weight(Agent& agent, const GossipOptions& options) {
  constexpr std::int64_t steps = 1000;
  Gossip gossip(agent.gossip(), options);
  if (gossip.schedule().kind() != Stochastic::columns) return 1;
  Vector w(agent.device(), 1);
  w.write(std::array{1.0});
  Channel channel(gossip, w, Stochastic::columns);
  std::vector<double> seen;
  for (std::int64_t k = 1; k <= steps; ++k) {
    w = channel.mix(w, k * options.local_steps - 1);
    seen.push_back(w.to_host()[0]);
  }
  std::sort(seen.begin(), seen.end());
  return agent.comm().min(seen[steps / 250]);
}

/// What least squares on these inputs would see, on the agent where it is largest.
struct Curvature {
  double typical = 0;  ///< of the median batch among a few
  double outlier = 0;  ///< what the longest sample adds to the batch that draws it
  double shared = 0;   ///< the agents' mean of the typical one
};

Curvature measure_curvature(const Agent& agent, std::size_t batch, const Inputs& inputs,
                            double weight) {
  constexpr std::size_t probed_rows = 512;
  constexpr std::size_t largest_probe = 1 << 14;
  const std::size_t count = inputs.samples.size();
  Curvature own;
  agent.comm().together([&] {
    if (count == 0) return;
    own.outlier = longest_input(inputs) / static_cast<double>(std::min(batch, count));
    if (!std::isfinite(own.outlier * own.outlier))
      refuse("the values of {} are too large", inputs.samples.name);
    Batches batches(count, std::min(batch, largest_probe), agent.options().seed,
                    agent.comm().rank());
    std::vector<double> found;
    for (std::int64_t k = 0; k * batches.size() < std::min(probed_rows, count); ++k) {
      found.push_back(input_curvature(inputs, batches.rows(k)));
    }
    std::sort(found.begin(), found.end());
    own.typical = found[(found.size() - 1) / 2];
  });
  return {agent.comm().max(weight * own.typical), agent.comm().max(weight * own.outlier),
          agent.comm().mean(weight * own.typical)};
}

/// Two digits read better, and do not depend on how a machine rounds.
double rounded(double value) { return *parse_number<double>(fmt::format("{:.1e}", value)); }

}  // namespace

TrainOptions with_paper_protocol(TrainOptions options) {
  options.model = "resnet50";
  options.weight_decay = 5e-4;
  options.epochs = 200;
  options.steps.reset();
  options.batch = 128;
  options.step_size = normalizes(options.method) ? 1e-4 : 0.2;
  options.schedule = "step";
  options.augment = true;
  return options;
}

void check_options(const TrainOptions& options) {
  constexpr double large = 1e30;
  require_range("l1", options.l1, 0, large);
  require_range("weight-decay", options.weight_decay, 0, large);
  require_range("momentum", options.momentum, 0, 0.9999);
  if (options.batch == 0) refuse("--batch must be at least 1, or full");
  for (const std::size_t width : options.hidden) require_range("hidden", width, 1, 1'000'000);
  if (options.epochs && options.steps) refuse("give --epochs or --steps, not both");
  if (options.epochs) require_range("epochs", *options.epochs, 1e-9, 1e9);
  if (options.steps) require_range("steps", *options.steps, 1, most_steps);
  if (options.step_size && !(*options.step_size > 0 && std::isfinite(*options.step_size))) {
    refuse("--step-size must be a positive number, not {}", *options.step_size);
  }
}

void add_identity(const TrainOptions& options, std::int64_t steps, Identity& identity) {
  add_line(identity, "model", options.model);
  add_line(identity, "loss", options.loss);
  add_line(identity, "l1", options.l1);
  add_line(identity, "weight-decay", options.weight_decay);
  add_line(identity, "method", options.method);
  add_line(identity, "momentum", options.momentum);
  add_line(identity, "steps", steps);
  add_line(identity, "batch", options.batch);
  add_line(identity, "step-size", *options.step_size);
  add_line(identity, "schedule", options.schedule);
  add_line(identity, "init", options.init);
  add_line(identity, "standardize", options.standardize);
  add_line(identity, "augment", options.augment);
  add_line(identity, "rounds", options.gossip.rounds);
  add_line(identity, "chebyshev", options.gossip.chebyshev);
  add_line(identity, "local-steps", options.gossip.local_steps);
  add_line(identity, "compress", options.gossip.compress);
  add_line(identity, "consensus-step", options.gossip.consensus_step.value_or(0));
}

std::int64_t settle_length(TrainOptions& options, std::int64_t steps_per_epoch, bool by_step_size) {
  constexpr std::int64_t default_epochs = 10;

  if (options.steps) return *options.steps;
  if (!options.epochs) {
    const bool scales = by_step_size && !normalizes(options.method);
    const auto fewest =
        static_cast<std::int64_t>(std::clamp(scales ? 60 / *options.step_size : 0, 1e3, 5e4));
    options.epochs = std::max(default_epochs, ceil_div(fewest, steps_per_epoch));
  }
  const double steps = std::round(*options.epochs * static_cast<double>(steps_per_epoch));
  if (steps > most_steps) refuse("--epochs {} is more than {} steps", *options.epochs, most_steps);
  return std::max<std::int64_t>(static_cast<std::int64_t>(steps), 1);
}

// With input curvature L, least squares is stable on any graph below about 1/L. A loss of bounded
// slope takes several times that and need not fear outliers, and a network, whose layers start
// small, more still.
double default_step_size(Agent& agent, const TrainOptions& options, const Loss& loss,
                         const Inputs& inputs, double weight, bool is_linear) {
  const auto [curvature, outlier, shared] = measure_curvature(agent, options.batch, inputs, weight);
  const double small_batch = std::min(1.0, static_cast<double>(options.batch) / 32);
  if (normalizes(options.method)) {
    return rounded(
        std::min(is_linear ? 0.01 : 1e-3 * std::sqrt(small_batch), 0.03 / std::sqrt(curvature)));
  }
  const StepKind kind = step_kind(options.method);
  double size = 0;
  if (is_linear) {
    size = std::min(0.3, loss.lipschitz ? 4 / curvature : 1 / (2.5 * curvature + outlier));
  } else if (loss.task == Loss::Task::regression) {
    size =
        std::min(small_batch * std::min(0.05, 2 / curvature), loss.lipschitz ? 1 : 0.5 / outlier);
  } else {
    size = small_batch * std::min(0.1, kind == StepKind::plain ? 40 / curvature : 80 / shared);
  }
  const bool classifying_network = !is_linear && loss.task != Loss::Task::regression;
  if (kind == StepKind::accumulated || (kind == StepKind::damped && !classifying_network))
    size /= 2;
  if (kind == StepKind::plain) size *= std::min(1.0, 3 * low_weight(agent, options.gossip));
  return rounded(1 / (1 / size + 4 * options.weight_decay));
}

}  // namespace dunlin
