#pragma once

#include "data/sparse_batch.hpp"
#include "nn/plan.hpp"
#include "objective/model.hpp"

namespace dunlin::nn {

/// A plan of one dense layer, run on sparse samples. Its device must keep vectors on the host.
class SparseLinear final : public Model {
 public:
  /// All batches must be scaled as `inputs` are. They may be dense too.
  SparseLinear(const Plan& plan, const Inputs& inputs, Device& device);

  std::size_t capacity() const override { return 1024; }
  std::size_t outputs() const override { return outputs_; }
  std::span<const Range> weights() const override { return {&weights_, 1}; }
  Vector& statistics() override { return statistics_; }

  void forward(const Vector& x, const Batch& batch, std::span<double> outputs) override;
  void backward(const Vector& x, std::span<const double> slopes, Vector& g, bool add) override;
  void predict(const Vector& x, const Vector& /*statistics*/, const Batch& batch,
               std::span<double> outputs) override {
    forward(x, batch, outputs);
  }

 private:
  std::size_t outputs_;
  Range weights_;
  std::size_t biases_;
  SparseBatch batch_;
  Vector statistics_;
};

}  // namespace dunlin::nn
