#pragma once

#include <dunlin/objective/objective.hpp>

#include "nn/plan.hpp"
#include "solver/geometry.hpp"

namespace dunlin {

/// An objective in the coordinates u of x = origin + Pu, where P puts a model's first layer and its
/// last into the units of a Geometry. A method steps u as it would x, and finds the same minimum.
class Preconditioner final : public Objective {
 public:
  /// Whether the first layer and the last are dense.
  static bool suits(const nn::Plan& plan);

  /// `inputs` are as the model takes them. At u = 0 the model predicts the targets' centre.
  Preconditioner(Objective& objective, const nn::Plan& plan, const Inputs& inputs,
                 Geometry geometry, Device& device);

  /// Moves the origin.
  void start_at(std::span<const double> x) { origin_.assign(x.begin(), x.end()); }

  /// They hold until the next call of either function.
  const Vector& parameters(const Vector& u);

  /// The value is in the objective's own units.
  double subgradient(const Vector& u, Step k, Vector& g) override;

 private:
  std::span<double> first_weights(std::size_t output);
  double& first_bias(std::size_t output);
  void whiten(std::span<double> weights, double& bias);
  void scale_last_layer();

  Objective& objective_;
  Geometry geometry_;
  nn::Operation first_;
  nn::Operation last_;
  std::vector<double> centre_;  ///< the model's input z is (z − centre) × factor in the geometry
  std::vector<double> factor_;
  std::vector<double> origin_;
  std::vector<double> host_;
  std::vector<double> row_;
  Vector x_;
};

}  // namespace dunlin
