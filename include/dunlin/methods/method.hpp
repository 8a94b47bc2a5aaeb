#pragma once

#include <dunlin/base/export.h>
#include <dunlin/gossip/gossip.hpp>
#include <dunlin/objective/objective.hpp>

#include <functional>
#include <memory>
#include <string_view>

namespace dunlin {

/// What a method works on. All three outlive it.
struct Problem {
  Vector& x;  ///< this agent's iterate, the same on all agents at the start
  Objective& objective;
  Gossip& gossip;
};

/// A rule that takes x_k to x_(k+1), with one subgradient. No exchange outlasts its step.
class DUNLIN_API Method {
 public:
  virtual ~Method() = default;

  virtual void step(Step k) = 0;

  /// What the method carries between steps, besides x. A checkpoint holds nothing else of it.
  virtual State state() { return {}; }
};

/// Makes a method, without communicating. The second argument is the first step size, η_0.
using MethodFactory = std::function<std::unique_ptr<Method>(const Problem&, double)>;

/// A subgradient at y of a convex φ whose only minimiser is 0.
using PhiSubgradient = std::function<Expression(const Vector& y)>;

// Algorithms 1 to 3 of Zhang, Xiao and Liu (arXiv 2403.11565).
DUNLIN_API MethodFactory dsgd();
/// DSGD-M for φ = ½‖y‖², and DSignSGD for φ = ‖y‖₁. `momentum` is 1 − τη_0.
DUNLIN_API MethodFactory dsgd_momentum(PhiSubgradient phi, double momentum = 0.9);
DUNLIN_API MethodFactory dsgd_tracking();

// Baselines. `momentum` is β, or Adam's β₁.
DUNLIN_API MethodFactory all_reduce(double momentum = 0.9);
DUNLIN_API MethodFactory qg_momentum(double momentum = 0.9);
DUNLIN_API MethodFactory exact_diffusion();
DUNLIN_API MethodFactory push_sum();
DUNLIN_API MethodFactory adam(double momentum = 0.9);

/// How a step relates to the subgradient, which decides the default step size.
enum class StepKind {
  plain,
  normalized,   ///< its length does not depend on the subgradient's
  accumulated,  ///< a momentum adds subgradients up
  damped        ///< the same, but mixing holds that momentum back
};

DUNLIN_API StepKind step_kind(std::string_view name);

DUNLIN_API std::vector<std::string> method_names();
DUNLIN_API MethodFactory method_named(std::string_view name, double momentum = 0.9);

}  // namespace dunlin
