#include <dunlin/methods/method.hpp>

#include <algorithm>
#include <utility>

namespace dunlin {
namespace {

/// y_0     = (1 − τη_0) W g_0 + τη_0 g_0
/// y_k     = (1 − τη_(k−1)) W y_(k−1) + τη_(k−1) g_k
/// x_(k+1) = W x_k − η_k ∂φ(y_k)
class DsgdMomentum final : public Method {
 public:
  DsgdMomentum(const Problem& problem, PhiSubgradient phi, double tau)
      : x_(problem.x),
        objective_(problem.objective),
        x_channel_(problem.gossip, x_),
        y_channel_(problem.gossip, x_),
        phi_(std::move(phi)),
        tau_(tau) {}

  void step(Step k) override {
    // A user's steps may grow past the first.
    const double fresh = std::min(1.0, tau_ * k.previous_size);
    auto mixed_x = x_channel_.start(x_, k.index);
    if (k.index == 0) {
      objective_.subgradient(x_, k, g_);
      y_ = (1 - fresh) * y_channel_.mix(g_, k.index) + fresh * g_;
    } else {
      auto mixed_y = y_channel_.start(y_, k.index);
      objective_.subgradient(x_, k, g_);
      y_ = (1 - fresh) * mixed_y.wait() + fresh * g_;
    }
    x_ = mixed_x.wait() - k.size * phi_(y_);
  }

  State state() override { return {{"y", &y_}}; }

 private:
  Vector& x_;
  Objective& objective_;
  Channel x_channel_;
  Channel y_channel_;
  PhiSubgradient phi_;
  double tau_;
  Vector y_ = zeros_like(x_);
  Vector g_ = zeros_like(x_);
};

}  // namespace

MethodFactory dsgd_momentum(PhiSubgradient phi, double momentum) {
  return [phi = std::move(phi), momentum](const Problem& problem, double eta0) {
    return std::make_unique<DsgdMomentum>(problem, phi, (1 - momentum) / eta0);
  };
}

}  // namespace dunlin
