#pragma once

#include <dunlin/comm/communicator.hpp>
#include <dunlin/objective/objective.hpp>

#include "base/deferred.hpp"

#include <vector>

namespace dunlin {

/// Stands between a method and its objective. It keeps the last epoch's values, sees divergence,
/// and holds any error back until the method's step is over.
class WatchedObjective final : public Objective {
 public:
  WatchedObjective(Objective& objective, int agent, std::int64_t steps_per_epoch);

  double subgradient(const Vector& x, Step k, Vector& g) override;

  /// Collective, after the first step. Growth then counts from the largest of the agents' first
  /// values, since one agent may start at its own minimum.
  void share_start(const Communicator& comm) { start_ = comm.max(start_); }

  /// Throws what the last step held back.
  void after_step() { error_.rethrow(); }

  /// A sign or a ReLU can hide a NaN from the loss, so the vectors need a look too.
  void inspect(const Vector& z, std::int64_t k) const;

  /// A run can end on its way up: its last epoch is then far above its first value, and `ceiling`.
  void inspect_end(std::int64_t k, double ceiling) const;

  /// Of the last epoch, after `done` steps.
  double epoch_mean(std::int64_t done) const;

  State state() { return {{"values", values_}, {"start", one_number(start_)}}; }

 private:
  [[noreturn]] void diverged(std::int64_t k, const std::string& symptom) const;

  Objective& objective_;
  int agent_;

  std::vector<double> values_;
  double start_ = 0;  ///< 1 + the first value
  DeferredError error_;
  bool failed_ = false;
};

}  // namespace dunlin
