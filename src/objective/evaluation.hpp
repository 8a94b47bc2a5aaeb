#pragma once

#include <dunlin/base/metrics.hpp>
#include <dunlin/comm/communicator.hpp>
#include <dunlin/objective/coding.hpp>
#include <dunlin/objective/loss.hpp>

#include "objective/model.hpp"

namespace dunlin {

/// A label or value for each sample, in the user's own terms. It keeps the model's outputs too, if
/// there is a place for them.
std::vector<double> predict(Model& model, const Vector& x, const Vector& statistics,
                            const Inputs& inputs, const Coding& coding,
                            std::vector<double>* all_outputs = nullptr);

/// How well predictions meet their targets.
class Score {
 public:
  explicit Score(Loss loss) : loss_(std::move(loss)) {}

  void add(double prediction, double target);

  /// Collective, over all that the agents have added: test_accuracy, or in regression test_rmse and
  /// test_loss, in the targets' units. Nothing if there were no targets.
  Metrics total(const Communicator& comm) const;

 private:
  Loss loss_;
  double count_ = 0;
  double correct_ = 0;
  double squares_ = 0;
  double losses_ = 0;
};

}  // namespace dunlin
