#include <dunlin/methods/method.hpp>

#include "base/deferred.hpp"

#include <array>

namespace dunlin {
namespace {

/// Subgradient-push (Nedić and Olshevsky, 2015). The iterate x is the ratio of a sum s to a weight
/// w:
///
/// s_(k+1) = W (w_k x_k − η_k g_k)
/// w_(k+1) = W w_k, from w_0 = 1
/// x_(k+1) = s_(k+1) / w_(k+1)
class PushSum final : public Method {
 public:
  explicit PushSum(const Problem& problem)
      : x_(problem.x),
        objective_(problem.objective),
        s_channel_(problem.gossip, x_, Stochastic::columns),
        w_channel_(problem.gossip, w_, Stochastic::columns) {
    w_.write(std::array{1.0});
  }

  void step(Step k) override {
    auto mixed_w = w_channel_.start(w_, k.index);
    objective_.subgradient(x_, k, g_);
    x_ = w() * x_ - k.size * g_;
    w_ = mixed_w.wait();
    x_ = 1 / w() * s_channel_.mix(x_, k.index);
    error_.rethrow();
  }

  State state() override { return {{"w", &w_}}; }

 private:
  /// A device that has failed says so when it is read, and the neighbours still wait for s.
  double w() {
    double value = 1;
    error_.attempt([&] { w_.read(one_number(value)); });
    return value;
  }

  Vector& x_;
  Objective& objective_;
  Vector w_{x_.device(), 1};
  Vector g_ = zeros_like(x_);
  Channel s_channel_;
  Channel w_channel_;
  DeferredError error_;
};

}  // namespace

MethodFactory push_sum() {
  return [](const Problem& problem, double /*eta0*/) { return std::make_unique<PushSum>(problem); };
}

}  // namespace dunlin
