#include <dunlin/methods/method.hpp>

#include "base/fail.hpp"

namespace dunlin {
namespace {

/// m_k     = β m_(k−1) + the agents' mean of g_k
/// x_(k+1) = x_k − η_k m_k
class AllReduce final : public Method {
 public:
  AllReduce(const Problem& problem, double beta)
      : x_(problem.x), objective_(problem.objective), gossip_(problem.gossip), beta_(beta) {
    const GossipOptions& options = gossip_.options();
    if (options.rounds > 1 || options.local_steps > 1 || options.consensus_step) {
      refuse(
          "all-reduce does not gossip, so it takes no --rounds, --local-steps or --compress; use "
          "--method dsgd-m with --topology complete");
    }
  }

  void step(Step k) override {
    objective_.subgradient(x_, k, g_);
    gossip_.all_reduce(g_);
    m_ = beta_ * m_ + g_;
    x_ = x_ - k.size * m_;
  }

  State state() override { return {{"m", &m_}}; }

 private:
  Vector& x_;
  Objective& objective_;
  Gossip& gossip_;
  double beta_;
  Vector m_ = zeros_like(x_);
  Vector g_ = zeros_like(x_);
};

}  // namespace

MethodFactory all_reduce(double momentum) {
  return [momentum](const Problem& problem, double /*eta0*/) {
    return std::make_unique<AllReduce>(problem, momentum);
  };
}

}  // namespace dunlin
