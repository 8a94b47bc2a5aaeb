#include <dunlin/methods/method.hpp>

namespace dunlin {
namespace {

/// x_(k+1) = W x_k − η_k g_k
class Dsgd final : public Method {
 public:
  explicit Dsgd(const Problem& problem)
      : x_(problem.x), objective_(problem.objective), channel_(problem.gossip, x_) {}

  void step(Step k) override {
    auto mixed_x = channel_.start(x_, k.index);
    objective_.subgradient(x_, k, g_);
    x_ = mixed_x.wait() - k.size * g_;
  }

 private:
  Vector& x_;
  Objective& objective_;
  Channel channel_;
  Vector g_ = zeros_like(x_);
};

}  // namespace

MethodFactory dsgd() {
  return [](const Problem& problem, double /*eta0*/) { return std::make_unique<Dsgd>(problem); };
}

}  // namespace dunlin
