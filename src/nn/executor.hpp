#pragma once

#include "nn/arena.hpp"
#include "nn/kernels.hpp"
#include "objective/model.hpp"

namespace dunlin::nn {

/// Draws x₀, which depends on the seed alone.
void initialize(const Plan& plan, Vector& x, std::uint64_t seed);

/// Runs a plan on a device, in one arena.
class Executor final : public Model {
 public:
  Executor(Plan plan, std::size_t batch, Device& device, Kernels& kernels);

  std::size_t parameters() const { return plan_.parameters; }
  const Plan& plan() const { return plan_; }

  std::size_t capacity() const override { return capacity_; }
  std::size_t outputs() const override { return last().shape.size(); }
  std::span<const Range> weights() const override { return weights_; }
  Vector& statistics() override { return statistics_; }

  void forward(const Vector& x, const Batch& batch, std::span<double> outputs) override;
  void backward(const Vector& x, std::span<const double> slopes, Vector& g, bool add) override;
  void predict(const Vector& x, const Vector& statistics, const Batch& batch,
               std::span<double> outputs) override;

 private:
  const Outlet& last() const { return plan_.operations.back().out; }
  void run(Pass pass, const Batch& batch, std::span<double> outputs);

  Plan plan_;
  std::size_t capacity_;
  ArenaLayout layout_;
  Kernels& kernels_;
  Vector arena_;
  Vector statistics_;
  std::vector<Range> weights_;
  std::vector<std::unique_ptr<Stage>> stages_;
  std::vector<std::vector<std::unique_ptr<Stage>>> replays_;
};

}  // namespace dunlin::nn
