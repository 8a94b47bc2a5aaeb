// A method that Dunlin lacks, on a graph that it lacks: the heavy ball, on a ring with chords.

#include <dunlin/dunlin.hpp>

#include <cmath>
#include <iostream>

using namespace dunlin;

/// m_k = β m_(k−1) + g_k, and x_(k+1) = W x_k − η_k m_k
class HeavyBall final : public Method {
 public:
  explicit HeavyBall(const Problem& p) : x_(p.x), objective_(p.objective), channel_(p.gossip, x_) {}

  void step(Step k) override {
    auto mixed_x = channel_.start(x_, k.index);  // x travels while we compute
    objective_.subgradient(x_, k, g_);
    m_ = 0.5 * m_ + g_;
    x_ = mixed_x.wait() - k.size * m_;
  }

  State state() override { return {{"m", &m_}}; }

 private:
  Vector& x_;
  Objective& objective_;
  Channel channel_;
  Vector m_ = zeros_like(x_), g_ = zeros_like(x_);
};

Topology ring_with_chords(int n) {
  return Graph(n, [n](int i) {
    return std::vector{(i + 1) % n, (i + n - 1) % n, (i + n / 2) % n, (i + n - n / 2) % n};
  });
}

/// Each rank pulls x towards its own number, so the answer is their mean. Returns the error.
double solve() {
  Agent agent(MPI_COMM_WORLD, {.own_topology = ring_with_chords});
  const auto target = static_cast<float>(agent.comm().rank());
  const auto pull = [&](std::span<const float> at, std::span<float> g, Step) {
    g[0] = at[0] - target;
    return 0.5 * g[0] * g[0];
  };

  std::vector<float> x{0};
  MinimizeOptions options{.steps = 500, .step_size = 0.1};
  options.own_method = [](const Problem& p, double) { return std::make_unique<HeavyBall>(p); };
  const Metrics summary = minimize(agent, x, pull, options);

  if (agent.comm().is_root())
    std::cout << "x = " << x[0] << ", objective " << *find_metric(summary, "objective") << '\n';
  return std::abs(x[0] - (agent.comm().size() - 1) / 2.0);
}

int main(int argc, char** argv) {
  int threads = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &threads);
  const double error = solve();
  MPI_Finalize();
  return error < 1e-4 ? 0 : 1;
}
