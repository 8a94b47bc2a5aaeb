#include "api/tuning.hpp"

#include "base/choice.hpp"
#include "data/batches.hpp"
#include "solver/preconditioner.hpp"

#include <cmath>

namespace dunlin {
namespace {

double T(const char* n, double v) {
  const char* e = getenv(n);
  return e ? atof(e) : v;
}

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

/// A first step size, and the sum of such steps that a default run needs.
struct Stride {
  double size = 0;
  double path = 0;
};

// At a kink the iterates end a step or so from the optimum, which must be little beside the
// residuals. They start a few of the targets' deviations from it.
Stride whitened_stride(const TrainOptions& options, const Loss& loss, const Geometry& geometry) {
  const bool classifies = loss.task != Loss::Task::regression;
  const double noise = std::min(1.0, std::sqrt(static_cast<double>(options.batch) / 128));
  if (step_kind(options.method) == StepKind::normalized) {
    if (classifies) return {T("NC", 0.05) * noise, T("NCP", 250)};
    return {noise * std::clamp(T("NR", 3) * geometry.residual, 3e-4, T("NM", 0.01)), T("NP", 50)};
  }
  if (classifies) return {T("C", 1) * noise, T("CP", 5000)};
  const double size = noise * std::clamp(T("R", 10) * geometry.residual, 1e-3, T("M", 0.05));
  if (loss.lipschitz) return {size, T("P", 200)};
  const double stable = step_for_inputs(options, loss, geometry.curvature, /*is_linear=*/true);
  return {options.l1 > 0 ? std::min(size, stable) : stable, T("SP", 200)};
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

}  // namespace

Tuning tune(Agent& agent, TrainOptions& options, const Loss& loss, const TrainingData& data,
            const nn::Plan& plan) {
  Tuning tuning{choose_geometry(agent, options, loss, data, plan)};
  if (options.step_size) return tuning;

  const auto& geometry = tuning.geometry;
  const bool is_linear = plan.operations.size() == 1;
  const bool normalizes = step_kind(options.method) == StepKind::normalized;
  Stride stride;
  if (geometry && !geometry->whitening.empty()) {
    stride = whitened_stride(options, loss, *geometry);
  } else {
    const Inputs inputs(data.samples, geometry ? geometry->scaling : data.scaling);
    const Curvature curvature = measure_curvature(agent, options.batch, inputs, data.weight());
    stride = {step_for_inputs(options, loss, curvature, is_linear),
              !normalizes && (is_linear || !loss.lipschitz) ? 60.0 : 0.0};
  }
  stride.size *= method_share(agent, options, !is_linear && loss.task != Loss::Task::regression);

  // A geometry allows for the decay of the first layer alone.
  double decay = normalizes || (geometry && is_linear) ? 0 : options.weight_decay;
  if (geometry) decay *= std::max(1.0, std::pow(geometry->target_scale, 2)) / geometry->loss_scale;
  options.step_size = rounded(1 / (1 / stride.size + 4 * decay));
  tuning.fewest_steps =
      static_cast<std::int64_t>(std::clamp(stride.path / *options.step_size, 1e3, 5e4));
  return tuning;
}

}  // namespace dunlin
