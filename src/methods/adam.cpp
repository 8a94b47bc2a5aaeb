#include <dunlin/methods/method.hpp>

#include <cmath>

namespace dunlin {
namespace {

/// Adam (Kingma and Ba, 2015), with each agent's own moments:
///
/// m_k     = β₁ m_(k−1) + (1 − β₁) g_k
/// v_k     = β₂ v_(k−1) + (1 − β₂) g_k²
/// x_(k+1) = W x_k − η_k m̂_k / (√v̂_k + ε), where m̂ and v̂ are divided by 1 − β^(k+1)
class Adam final : public Method {
 public:
  Adam(const Problem& problem, double beta1)
      : x_(problem.x), objective_(problem.objective), channel_(problem.gossip, x_), beta1_(beta1) {}

  void step(Step k) override {
    auto mixed_x = channel_.start(x_, k.index);
    objective_.subgradient(x_, k, g_);
    m_ = beta1_ * m_ + (1 - beta1_) * g_;
    v_ = beta2 * v_ + (1 - beta2) * square(g_);
    const double m_bias = 1 - std::pow(beta1_, k.index + 1);
    const double root_bias = std::sqrt(1 - std::pow(beta2, k.index + 1));
    x_ = mixed_x.wait() - k.size * root_bias / m_bias * over_root(m_, v_, epsilon * root_bias);
  }

  State state() override { return {{"m", &m_}, {"v", &v_}}; }

 private:
  static constexpr double beta2 = 0.999;
  static constexpr double epsilon = 1e-8;

  Vector& x_;
  Objective& objective_;
  Channel channel_;
  double beta1_;
  Vector m_ = zeros_like(x_);
  Vector v_ = zeros_like(x_);
  Vector g_ = zeros_like(x_);
};

}  // namespace

MethodFactory adam(double momentum) {
  return [momentum](const Problem& problem, double /*eta0*/) {
    return std::make_unique<Adam>(problem, momentum);
  };
}

}  // namespace dunlin
