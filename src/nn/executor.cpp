#include "nn/executor.hpp"

#include "base/random.hpp"
#include "base/resources.hpp"

#include <fmt/format.h>

#include <utility>

namespace dunlin::nn {
namespace {

Vector make_arena(Device& device, std::size_t size, std::size_t capacity) {
  if (device.on_host()) {
    require_memory(static_cast<double>(size * element_size(device.precision())),
                   fmt::format("this network at a batch of {}", capacity));
  }
  return {device, size};
}

}  // namespace

Executor::Executor(Plan plan, std::size_t batch, Device& device, Kernels& kernels)
    : plan_(kernels.admit(std::move(plan))),
      capacity_(samples_at_once(plan_, batch)),
      layout_(lay_out(plan_, capacity_)),
      kernels_(kernels),
      arena_(make_arena(device, layout_.size, capacity_)),
      statistics_(device, plan_.statistics) {
  for (const Operation& operation : plan_.operations) {
    stages_.push_back(kernels.make_stage(operation, capacity_));
    if (operation.weights.size > 0) weights_.push_back(operation.weights);
    if (const auto& norm = operation.out.norm) {
      const std::vector<double> variances(operation.out.shape.channels, 1);
      statistics_.write(variances, norm->statistics + variances.size());
    }
  }
  for (const auto& operations : layout_.replays) {
    auto& stages = replays_.emplace_back();
    for (const Operation& replay : operations) {
      stages.push_back(kernels.make_stage(replay, capacity_));
    }
  }
}

void initialize(const Plan& plan, Vector& x, std::uint64_t seed) {
  constexpr std::size_t chunk = 1 << 16;
  Random random(seed, Stream::parameters);
  std::vector<double> values;
  for (const auto& [parameters, centre, spread] : plan.initializations) {
    for (std::size_t first = parameters.first; first < parameters.end(); first += chunk) {
      values.resize(parameters.piece(first, chunk).size);
      for (double& value : values) value = centre + spread * (2 * random.uniform() - 1);
      x.write(values, first);
    }
  }
}

void Executor::forward(const Vector& x, const Batch& batch, std::span<double> outputs) {
  run({x, arena_, layout_.offsets, batch.rows.size(), &statistics_}, batch, outputs);
}

void Executor::predict(const Vector& x, const Vector& statistics, const Batch& batch,
                       std::span<double> outputs) {
  run({x, arena_, layout_.offsets, batch.rows.size(), nullptr, &statistics}, batch, outputs);
}

void Executor::run(Pass pass, const Batch& batch, std::span<double> outputs) {
  pass.blank = blank_of(batch.inputs);
  kernels_.load(batch, pass);
  for (const auto& stage : stages_) stage->forward(pass);
  kernels_.read_buffer(pass, last().values, outputs);
}

void Executor::backward(const Vector& x, std::span<const double> slopes, Vector& g, bool add) {
  const Pass pass{x, arena_, layout_.backward_offsets, slopes.size() / outputs()};
  kernels_.write_buffer(pass, last().gradient, slopes);
  for (std::size_t i = stages_.size(); i-- > 0;) {
    for (const auto& replay : replays_[i]) replay->forward(pass);
    stages_[i]->backward(pass, g, add);
  }
}

}  // namespace dunlin::nn
