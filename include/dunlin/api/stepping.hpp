#pragma once

#include <dunlin/base/export.h>
#include <dunlin/api/agent.hpp>
#include <dunlin/api/buffer.hpp>
#include <dunlin/methods/method.hpp>

namespace dunlin {

/// As the options of `dunlin-dsgd train`. All agents must pass the same.
struct StepOptions {
  std::string method = "dsgd";
  double momentum = 0.9;
  GossipOptions gossip = {};
  MethodFactory own_method = {};  ///< takes the place of `method`
};

/// Steps a method on your own vector, in place and inside your own loop. All ranks step equally
/// often. The first step fixes the size and the type of x, and later ones wait only for the
/// neighbours. So a rank that fails goes on exchanging until all throw its Error, from one later
/// step or from `finish`. Meanwhile each x that the failure has reached is NaN.
class DUNLIN_API Stepper {
 public:
  /// Collective.
  explicit Stepper(Agent& agent, StepOptions options = {});
  ~Stepper();
  Stepper(const Stepper&) = delete;
  Stepper& operator=(const Stepper&) = delete;

  /// With the subgradient g that you have computed at x.
  void step(Buffer x, ConstBuffer g, double step_size);

  /// Asks for the subgradient while x travels, and returns the value at the old x.
  double step(Buffer x, Objective& objective, double step_size);

  template <RealArray Array, Subgradient<Element<Array>> Function>
  double step(Array&& x, Function&& subgradient, double step_size) {
    HostObjective<Element<Array>, Function> objective(subgradient);
    return step(x, objective, step_size);
  }

  /// Large messages move only inside MPI's calls, so a long subgradient should call this often.
  void advance();

  /// Collective. Throws a failure that has not reached all ranks yet. Call it after the last step,
  /// and wherever else you rely on x.
  void finish();

 private:
  class DUNLIN_HIDDEN Run;

  std::unique_ptr<Run> run_;
};

}  // namespace dunlin
