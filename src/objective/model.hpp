#pragma once

#include <dunlin/compute/vector.hpp>

#include "data/inputs.hpp"

namespace dunlin {

/// A function of parameters x and a sample.
class Model {
 public:
  virtual ~Model() = default;

  /// The most samples that a call takes.
  virtual std::size_t capacity() const = 0;
  virtual std::size_t outputs() const = 0;

  /// The parameters that penalties apply to.
  virtual std::span<const Range> weights() const = 0;

  /// The outputs in training, sample after sample.
  virtual void forward(const Vector& x, const Batch& batch, std::span<double> outputs) = 0;

  /// Sets g, or adds to it, the subgradient of Σ slope × output over the last `forward`.
  virtual void backward(const Vector& x, std::span<const double> slopes, Vector& g, bool add) = 0;

  /// What `forward` has learned about its inputs: batch norm's running means and variances.
  virtual Vector& statistics() = 0;

  /// The outputs after training, where a sample's do not depend on its batch.
  virtual void predict(const Vector& x, const Vector& statistics, const Batch& batch,
                       std::span<double> outputs) = 0;
};

}  // namespace dunlin
