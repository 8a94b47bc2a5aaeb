#include "api/tuning.hpp"

#include "api/train_options.hpp"
#include "base/choice.hpp"
#include "data/batches.hpp"
#include "solver/preconditioner.hpp"

#include <cmath>

namespace dunlin {
namespace {

/// Where only W's columns sum to 1, an agent's step is divided by its weight, which is at times
/// far under 1. This is a low quantile of those weights.
double low_weight(Agent& agent, const GossipOptions& options) {
  constexpr std::int64_t steps = 1000;
  if (agent.gossip().schedule().kind() != Stochastic::columns) return 1;
  Gossip gossip(agent.gossip(), options);
  // On the host, so that a run finds the same step size when it resumes on another device.
  const bool f64 = agent.device().precision() == Precision::f64;
  Vector w(agent.host_device(f64 ? Precision::f64 : Precision::f32), 1);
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

// With input curvature L, least squares is stable on any graph below about 1/L. A loss of bounded
// slope takes several times that and need not fear outliers, and a network, whose layers start
// small, more still.
double step_for_inputs(const TrainOptions& options, const Loss& loss, const Curvature& measured,
                       bool is_linear) {
  const auto [curvature, outlier, shared] = measured;
  const double small_batch = std::min(1.0, static_cast<double>(options.batch) / 32);
  const StepKind kind = step_kind(options.method);
  if (kind == StepKind::normalized) {
    return std::min(is_linear ? 0.01 : 1e-3 * std::sqrt(small_batch), 0.03 / std::sqrt(curvature));
  }
  if (is_linear) {
    return std::min(0.3, loss.lipschitz ? 4 / curvature : 1 / (2.5 * curvature + outlier));
  }
  if (loss.task == Loss::Task::regression) {
    return std::min(small_batch * std::min(0.05, 2 / curvature),
                    loss.lipschitz ? 1 : 0.5 / outlier);
  }
  return small_batch * std::min(0.1, kind == StepKind::plain ? 40 / curvature : 80 / shared);
}

/// A first step size, and its product with the number of steps that a default run needs.
struct Stride {
  double size = 0;
  double path = 0;
  double largest = size;  ///< what a run may take that is given far fewer steps
};

Stride whitened_classifier_stride(const TrainOptions& options, const Loss& loss) {
  const bool smooth = loss.task == Loss::Task::classes && options.l1 == 0;
  if (step_kind(options.method) == StepKind::normalized) return {0.01, smooth ? 30.0 : 150, 0.03};
  if (smooth) return {1, 2000};
  return options.l1 > 0 ? Stride{0.4, 5000, 1} : Stride{1.5, 15000};
}

// At a kink the iterates end a step or so from the optimum, which must be little beside the
// residuals. A sign's momentum lengthens as its step shrinks, so it gains less from the schedule.
Stride whitened_regression_stride(const TrainOptions& options, const Loss& loss,
                                  const Geometry& geometry) {
  const double skew = std::sqrt(std::min(1.0, 2 * loss.slope));
  if (step_kind(options.method) == StepKind::normalized) {
    const double width = std::min(1.0, std::sqrt(10 / std::sqrt(geometry.whitening.size())));
    return {std::max(skew * width * std::min(geometry.residual / 2, 2e-3), 5e-4), 25, 0.03};
  }
  if (loss.lipschitz) {
    return {std::max(skew * std::min(10 * geometry.residual, 0.05), 1e-3), 250, 0.3};
  }
  const double stable = step_for_inputs(options, loss, geometry.curvature, /*is_linear=*/true);
  const double fine = std::clamp(std::pow(4 * geometry.residual, 2), 4e-3, 0.05);
  return {options.l1 > 0 ? std::min(fine, stable) : stable, 200, stable};
}

Stride whitened_stride(const TrainOptions& options, const Loss& loss, const Geometry& geometry,
                       std::optional<std::int64_t> given_steps) {
  Stride stride = loss.task == Loss::Task::regression
                      ? whitened_regression_stride(options, loss, geometry)
                      : whitened_classifier_stride(options, loss);
  if (loss.lipschitz)
    stride.size *= std::min(1.0, std::sqrt(static_cast<double>(options.batch) / 128));
  if (given_steps) {
    stride.size = std::clamp(stride.path / 4 / static_cast<double>(*given_steps), stride.size,
                             stride.largest);
  }
  if (step_kind(options.method) != StepKind::accumulated) return stride;
  return {0.4 * stride.size, 0.2 * stride.path};
}

/// The share of a plain step that this method takes.
double method_share(Agent& agent, const TrainOptions& options, bool classifying_network) {
  switch (step_kind(options.method)) {
    case StepKind::plain:
      return std::min(1.0, 3 * low_weight(agent, options.gossip));
    case StepKind::accumulated:
      return 0.5;
    case StepKind::damped:
      return classifying_network ? 1 : 0.5;
    default:
      return 1;
  }
}

std::optional<Geometry> choose_geometry(Agent& agent, TrainOptions& options, const Loss& loss,
                                        const TrainingData& data, const nn::Plan& plan) {
  const bool is_linear = plan.operations.size() == 1;
  const bool suits = Preconditioner::suits(plan);
  // Whitening would magnify the rounding of bf16.
  const bool whiten = is_linear && agent.device().precision() != Precision::bf16 &&
                      can_whiten(data.mean_size * agent.comm().size(), data.samples.shape.size(),
                                 plan.operations.back().out.shape.size());
  const bool raw = !options.standardize && (is_linear || data.samples.shape.pixels() == 1);
  const bool helps = suits && !options.step_size && (whiten || raw);
  if (!choose<bool>("precondition", options.precondition,
                    {{"auto", helps}, {"on", true}, {"off", false}})) {
    return std::nullopt;
  }
  if (!suits) refuse("--precondition needs a model whose first and last layers are dense");
  options.precondition = "on";
  return measure_geometry(agent.comm(),
                          {data.samples,
                           data.coding,
                           loss,
                           {options.l1, options.weight_decay},
                           options.batch,
                           is_linear,
                           whiten},
                          data.scaling);
}

/// Sets the step size, and returns the fewest steps that suit it.
std::int64_t choose_step_size(Agent& agent, TrainOptions& options, const Loss& loss,
                              const TrainingData& data, const std::optional<Geometry>& geometry,
                              bool is_linear) {
  const bool normalizes = step_kind(options.method) == StepKind::normalized;
  Stride stride;
  if (geometry && !geometry->whitening.empty()) {
    stride = whitened_stride(options, loss, *geometry,
                             given_steps(options, data.steps_per_epoch(options.batch)));
  } else {
    std::optional<Inputs> scaled;
    const Inputs& inputs = geometry ? scaled.emplace(data.samples, geometry->scaling) : data.inputs;
    const Curvature curvature = measure_curvature(agent, options.batch, inputs, data.weight());
    stride = {step_for_inputs(options, loss, curvature, is_linear),
              !normalizes && (is_linear || !loss.lipschitz) ? 60.0 : 0.0};
  }
  stride.size *= method_share(agent, options, !is_linear && loss.task != Loss::Task::regression);

  // A geometry allows for the decay of the first layer alone.
  double decay = normalizes || (geometry && is_linear) ? 0 : options.weight_decay;
  if (geometry) decay *= std::max(1.0, std::pow(geometry->target_scale, 2)) / geometry->loss_scale;
  options.step_size = rounded(1 / (1 / stride.size + 4 * decay));
  return static_cast<std::int64_t>(std::min(stride.path / *options.step_size, 5e4));
}

}  // namespace

Tuning tune(Agent& agent, TrainOptions& options, const Loss& loss, const TrainingData& data,
            const nn::Plan& plan) {
  constexpr std::int64_t default_epochs = 10;
  const std::int64_t epoch = data.steps_per_epoch(options.batch);
  std::optional<Geometry> geometry = choose_geometry(agent, options, loss, data, plan);
  std::int64_t fewest = 1000;
  if (!options.step_size) {
    const bool is_linear = plan.operations.size() == 1;
    fewest = std::max(fewest, choose_step_size(agent, options, loss, data, geometry, is_linear));
  }
  const bool chooses_length = !options.steps && !options.epochs;
  if (chooses_length) options.epochs = std::max(default_epochs, ceil_div(fewest, epoch));
  const std::int64_t steps = *given_steps(options, epoch);
  // Small data gets very many epochs, and to score each would take longer than to train.
  const std::int64_t most_reports = chooses_length ? 100 : 1000;
  const std::int64_t report_every =
      options.report_every.value_or(epoch * ceil_div(steps, epoch * most_reports));
  if (chooses_length) options.report_every = report_every;
  return {std::move(geometry), steps, report_every};
}

}  // namespace dunlin
