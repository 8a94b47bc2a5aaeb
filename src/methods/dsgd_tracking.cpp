#include <dunlin/methods/method.hpp>

#include <utility>

namespace dunlin {
namespace {

/// v_k     = W (v_(k−1) + g_k − g_(k−1)), with v and g zero before the first step
/// x_(k+1) = W x_k − η_k v_k
class DsgdTracking final : public Method {
 public:
  explicit DsgdTracking(const Problem& problem)
      : x_(problem.x),
        objective_(problem.objective),
        x_channel_(problem.gossip, x_),
        v_channel_(problem.gossip, x_) {}

  void step(Step k) override {
    auto mixed_x = x_channel_.start(x_, k.index);
    objective_.subgradient(x_, k, g_);
    v_ = v_ + g_ - last_g_;
    v_ = v_channel_.mix(v_, k.index);
    x_ = mixed_x.wait() - k.size * v_;
    std::swap(g_, last_g_);
  }

  State state() override { return {{"v", &v_}, {"last_g", &last_g_}}; }

 private:
  Vector& x_;
  Objective& objective_;
  Channel x_channel_;
  Channel v_channel_;
  Vector v_ = zeros_like(x_);
  Vector g_ = zeros_like(x_);
  Vector last_g_ = zeros_like(x_);
};

}  // namespace

MethodFactory dsgd_tracking() {
  return [](const Problem& problem, double /*eta0*/) {
    return std::make_unique<DsgdTracking>(problem);
  };
}

}  // namespace dunlin
