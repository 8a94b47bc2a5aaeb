#include <dunlin/methods/method.hpp>

namespace dunlin {
namespace {

/// Exact diffusion (Yuan, Ying, Zhao and Sayed, 2019):
///
/// ψ       = x_k − η_k g_k + c_k
/// x_(k+1) = ½ (I + W) ψ
/// c_(k+1) = x_(k+1) − x_k + η_k g_k = c_k + ½ (W − I) ψ
///
/// In the last form the rounding of x cannot pile up in the agents' sum of c, which must stay 0.
class ExactDiffusion final : public Method {
 public:
  explicit ExactDiffusion(const Problem& problem)
      : x_(problem.x),
        objective_(problem.objective),
        channel_(problem.gossip, x_, Stochastic::symmetric) {
    problem.gossip.require_prompt_mixing("dsgd-t");
  }

  void step(Step k) override {
    objective_.subgradient(x_, k, g_);
    x_ = c_ - k.size * g_ + x_;
    const Expression pull = 0.5 * (channel_.mix(x_, k.index) - x_);
    c_ = pull + c_;
    x_ = pull + x_;
  }

  State state() override { return {{"c", &c_}}; }

 private:
  Vector& x_;
  Objective& objective_;
  Channel channel_;
  Vector c_ = zeros_like(x_);
  Vector g_ = zeros_like(x_);
};

}  // namespace

MethodFactory exact_diffusion() {
  return [](const Problem& problem, double /*eta0*/) {
    return std::make_unique<ExactDiffusion>(problem);
  };
}

}  // namespace dunlin
