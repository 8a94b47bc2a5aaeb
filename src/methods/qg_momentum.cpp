#include <dunlin/methods/method.hpp>

namespace dunlin {
namespace {

/// Quasi-global momentum (Lin, Karimireddy, Stich and Jaggi, 2021):
///
/// x_(k+1) = W (x_k − η_k (g_k + β m_k))
/// m_(k+1) = β m_k + (1 − β) (x_k − x_(k+1)) / η_k
class QgMomentum final : public Method {
 public:
  QgMomentum(const Problem& problem, double beta)
      : x_(problem.x), objective_(problem.objective), channel_(problem.gossip, x_), beta_(beta) {
    problem.gossip.require_prompt_mixing("dsgd-m");
  }

  void step(Step k) override {
    objective_.subgradient(x_, k, g_);
    next_ = x_ - k.size * (g_ + beta_ * m_);
    next_ = channel_.mix(next_, k.index);
    if (k.size > 0) m_ = (1 - beta_) / k.size * (x_ - next_) + beta_ * m_;
    x_ = next_;
  }

  State state() override { return {{"m", &m_}}; }

 private:
  Vector& x_;
  Objective& objective_;
  Channel channel_;
  double beta_;
  Vector m_ = zeros_like(x_);
  Vector g_ = zeros_like(x_);
  Vector& next_ = g_;
};

}  // namespace

MethodFactory qg_momentum(double momentum) {
  return [momentum](const Problem& problem, double /*eta0*/) {
    return std::make_unique<QgMomentum>(problem, momentum);
  };
}

}  // namespace dunlin
