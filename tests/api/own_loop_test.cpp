#include <dunlin/dunlin.hpp>

#include "support/dense_mixing.hpp"
#include "support/files.hpp"
#include "support/testing.hpp"

namespace dunlin::test {
namespace {

/// Agent i's own problem: ½ (x − i)² in each element.
auto pull_towards(double target) {
  return [target](auto x, auto g, Step /*k*/) {
    double value = 0;
    for (std::size_t i = 0; i < x.size(); ++i) {
      g[i] += x[i] - static_cast<typename decltype(g)::value_type>(target);
      value += g[i] * g[i] / 2;
    }
    return value;
  };
}

Eigen::VectorXd rank_numbers(int d) { return Eigen::VectorXd::LinSpaced(d, 0, d - 1); }

TEST(AgentsOwnLoop, MixingIsTheMatrixProductOnWhicheverBufferItGets) {
  Agent agent(MPI_COMM_WORLD, {.topology = "star"});
  const int rank = agent.comm().rank();
  const Eigen::MatrixXd w = dense_mixing("star", agent.comm().size());
  Eigen::VectorXd truth = rank_numbers(agent.comm().size());
  Averager averager(agent);
  Numbers x(3, rank);
  for (int round = 0; round < 4; ++round) {
    Numbers moved = x;
    averager.mix(moved);
    x = moved;
    truth = w * truth;
    EXPECT_THAT(x, testing::Each(DoubleNear(truth[rank], 1e-14)));
  }
  averager.finish();
}

TEST(AgentsOwnLoop, AveragingReachesTheMeanOnAnyGraph) {
  for (const AgentOptions& options :
       {AgentOptions{.topology = "path"},
        {.topology = "one-peer"},
        {.topology = "erdos-renyi:0.5", .directed = true, .time_varying = true}}) {
    Agent agent(MPI_COMM_WORLD, options);
    std::array<double, 2> x{1.0 * agent.comm().rank(), 5};
    std::vector<float> y{static_cast<float>(agent.comm().rank())};
    average(agent, x);
    average(agent, y);
    const double mean = (agent.comm().size() - 1) / 2.0;
    EXPECT_THAT(x, Pointwise(DoubleNear(1e-12), {mean, 5.0})) << options.topology;
    EXPECT_NEAR(y[0], mean, 1e-5) << options.topology;
  }
}

TEST(AgentsOwnLoop, StepsFollowTheMatrixFormInPlace) {
  Agent agent(MPI_COMM_WORLD);
  const int rank = agent.comm().rank();
  const Eigen::MatrixXd w = dense_mixing("ring", agent.comm().size());
  const Eigen::VectorXd targets = rank_numbers(agent.comm().size());
  Eigen::VectorXd truth = Eigen::VectorXd::Ones(targets.size());
  Stepper given(agent);
  Stepper asked(agent);
  Numbers x{1};
  std::vector<float> y{1};
  for (int k = 0; k < 20; ++k) {
    const double eta = 0.5 / (1 + k);
    given.step(x, Numbers{x[0] - rank}, eta);
    const auto in_place = [&](std::span<const float> at, std::span<float> g, Step step) {
      EXPECT_EQ(at.data(), y.data());
      EXPECT_EQ(step.index, k);
      return pull_towards(rank)(at, g, step);
    };
    EXPECT_NEAR(asked.step(y, in_place, eta), std::pow(truth[rank] - rank, 2) / 2, 1e-4);
    truth = w * truth - eta * (truth - targets);
  }
  EXPECT_NEAR(x[0], truth[rank], 1e-14);
  EXPECT_NEAR(y[0], truth[rank], 1e-5);
}

TEST(AgentsOwnLoop, EveryMethodStepsAsItDoesInAWholeSolve) {
  Agent agent(MPI_COMM_WORLD);
  const auto pull = pull_towards(agent.comm().rank());
  for (const std::string& method : method_names()) {
    Numbers x{1, -2};
    Numbers own;
    const Observer observer{.on_step = [&](auto /*done*/, auto /*total*/) { own = x; }};
    minimize(
        agent, x, pull,
        {.method = method, .steps = 5, .step_size = 0.1, .schedule = "constant", .report_every = 5},
        observer);
    Numbers y{1, -2};
    Stepper stepper(agent, {.method = method});
    for (int k = 0; k < 5; ++k) stepper.step(y, pull, 0.1);
    EXPECT_EQ(y, own) << method;
    EXPECT_NEAR(x[0], agent.comm().mean(y[0]), 1e-14) << method;
  }
}

TEST(AgentsOwnLoop, MomentumSurvivesStepsThatGrow) {
  Agent agent(MPI_COMM_WORLD);
  Stepper stepper(agent, {.method = "dsgd-m"});
  Numbers x{0};
  for (int k = 0; k < 60; ++k) stepper.step(x, pull_towards(3), k == 0 ? 1e-4 : 0.5);
  EXPECT_NEAR(x[0], 3, 1e-9);
}

TEST(AgentsOwnLoop, OneRanksExceptionComesFromTheSameCallOnAll) {
  Agent agent(MPI_COMM_WORLD);
  const Communicator& comm = agent.comm();
  for (const auto& [fails_at, steps] : {std::pair{0, 1}, {20, 200}, {29, 30}}) {
    const auto fragile = [&, at = fails_at](auto /*x*/, auto /*g*/, Step k) {
      EXPECT_TRUE(k.index <= at || comm.rank() < comm.size() - 1);
      if (k.index == at && comm.rank() == comm.size() - 1) throw std::domain_error("no root");
      return 0.0;
    };
    Stepper stepper(agent, {.method = "dsgd-t"});
    Numbers x(4);
    int k = 0;
    const auto loop = [&, most = steps] {
      for (; k < most; ++k) stepper.step(x, fragile, 0.1);
      stepper.finish();
    };
    EXPECT_EQ(message_of(loop, Status::failed), "no root");
    EXPECT_EQ(comm.max(k), comm.min(k));
    EXPECT_LE(k, fails_at == 0 ? 0 : fails_at + 128);
    x.assign(4, 0);
    EXPECT_EQ(message_of([&] { minimize(agent, x, fragile, {.step_size = 0.1}); }, Status::failed),
              "no root");
  }
}

TEST(AgentsOwnLoop, ALaterBadBufferOrValueOnOneRankReachesAll) {
  Agent agent(MPI_COMM_WORLD);
  const bool odd = agent.comm().is_root();
  const auto after_a_good_step = [&](const Numbers& next_x, const Numbers& next_g, double eta) {
    Stepper stepper(agent);
    Numbers x(2);
    const Numbers g(2);
    stepper.step(x, g, 1);
    if (odd) x = next_x;
    for (int k = 0; k < 10; ++k) stepper.step(x, odd ? next_g : g, odd ? eta : 1);
    stepper.finish();
  };
  EXPECT_EQ(message_of([&] { after_a_good_step({0, 0, 0}, {0, 0}, 1); }),
            "x has 3 doubles on rank 0, and the first x had 2 doubles");
  EXPECT_THAT(message_of([&] { after_a_good_step({0, 0}, {0}, 1); }), HasSubstr("g has 1 doubles"));
  EXPECT_THAT(message_of([&] { after_a_good_step({0, 0}, {0, 0}, -1); }),
              HasSubstr("must be a positive"));
  EXPECT_THAT(message_of([&] { after_a_good_step({0, 0}, {0, NAN}, 1); }, Status::diverged),
              HasSubstr("at step 2 on agent 0: its subgradient is not finite"));
}

TEST(AgentsOwnLoop, NoMethodHidesASubgradientThatIsNotFinite) {
  Agent agent(MPI_COMM_WORLD);
  const int last = agent.comm().size() - 1;
  const auto broken = [&](auto /*x*/, auto g, Step k) {
    if (k.index == 8 && agent.comm().rank() == last) g[0] = NAN;
    return 0.0;
  };
  const std::string message =
      "diverged at step 9 on agent " + std::to_string(last) + ": its subgradient is not finite";
  for (const std::string& method : method_names()) {
    Numbers x(2);
    const auto solve = [&] { minimize(agent, x, broken, {.method = method, .step_size = 1}); };
    EXPECT_EQ(message_of(solve, Status::diverged), message) << method;
    x = {0, 0};
    Stepper stepper(agent, {.method = method});
    const auto loop = [&] {
      for (int k = 0; k < 9; ++k) stepper.step(x, broken, 1);
      stepper.finish();
    };
    EXPECT_EQ(message_of(loop, Status::diverged), message) << method;
  }
}

TEST(AgentsOwnLoop, UntilAFailureIsThrownEachXIsRightOrNaN) {
  Agent agent(MPI_COMM_WORLD);
  const auto pull = pull_towards(agent.comm().rank());
  const auto fragile = [&](auto x, auto g, Step k) {
    if (k.index == 3 && agent.comm().is_root()) throw std::domain_error("no root");
    return pull(x, g, k);
  };
  for (const std::string& method : method_names()) {
    Stepper sound(agent, {.method = method});
    Stepper failing(agent, {.method = method});
    Numbers truth{5};
    Numbers x{5};
    const auto loop = [&] {
      for (int k = 0; k < 8; ++k) {
        sound.step(truth, pull, 0.1);
        failing.step(x, fragile, 0.1);
        EXPECT_TRUE(std::isnan(x[0]) || x == truth) << method << " " << k;
      }
      failing.finish();
    };
    EXPECT_EQ(message_of(loop, Status::failed), "no root");
  }
}

/// Mixes two vectors of different sizes, and calls `hazard` before, between and after.
class TwoExchanges final : public Method {
 public:
  using Hazard = std::function<void(Step, int place)>;

  TwoExchanges(const Problem& p, Hazard hazard)
      : x_(p.x), first_(p.gossip, x_), second_(p.gossip, w_), hazard_(std::move(hazard)) {}

  void step(Step k) override {
    hazard_(k, 0);
    auto mixed_x = first_.start(x_, k.index);
    hazard_(k, 1);
    x_ = mixed_x.wait();
    w_ = second_.mix(w_, k.index);
    hazard_(k, 2);
  }

 private:
  Vector& x_;
  Vector w_{x_.device(), 1};
  Channel first_;
  Channel second_;
  Hazard hazard_;
};

TEST(AgentsOwnLoop, AMethodMayThrowAnywhereInAnyStep) {
  Agent agent(MPI_COMM_WORLD);
  const bool last = agent.comm().rank() == agent.comm().size() - 1;
  for (const GossipOptions& gossip :
       {GossipOptions{}, {.rounds = 2, .local_steps = 2}, {.compress = "top-k:0.5"}}) {
    for (const auto& when : {std::pair{0, 0}, {0, 1}, {7, 0}, {7, 1}, {8, 1}, {8, 2}}) {
      const MethodFactory method = [&](const Problem& p, double /*eta0*/) {
        return std::make_unique<TwoExchanges>(p, [&](Step k, int place) {
          if (last && k.index >= when.first && place == when.second) throw std::range_error("mine");
        });
      };
      Numbers x(40);
      const auto solve = [&] {
        minimize(agent, x, pull_towards(0),
                 {.steps = 12,
                  .step_size = 1,
                  .report_every = 12,
                  .gossip = gossip,
                  .own_method = method});
      };
      EXPECT_EQ(message_of(solve, Status::failed), "mine");
      x.assign(40, 0);
      Stepper stepper(agent, {.gossip = gossip, .own_method = method});
      const auto loop = [&] {
        for (int k = 0; k < 12; ++k) stepper.step(x, pull_towards(0), 1);
        stepper.finish();
      };
      EXPECT_EQ(message_of(loop, Status::failed), "mine");
    }
  }
}

TEST(AgentsOwnLoop, ALargeObjectiveHasNotDivergedWhereOneRankStartsAtItsMinimum) {
  Agent agent(MPI_COMM_WORLD);
  Numbers x{0};
  minimize(agent, x, pull_towards(1e8 * agent.comm().rank()),
           {.steps = 100, .step_size = 0.5, .report_every = 100});
  EXPECT_NEAR(x[0] / 1e8, (agent.comm().size() - 1) / 2.0, 1e-9);
  const auto overshoots = [&] { minimize(agent, x, pull_towards(1), {.step_size = 5}); };
  EXPECT_THAT(message_of(overshoots, Status::diverged), testing::EndsWith("a smaller --step-size"));
}

TEST(AgentsOwnLoop, ANegativeSizeIsRefused) {
  Agent agent(MPI_COMM_WORLD);
  double x = 0;
  EXPECT_EQ(message_of([&] { average(agent, {&x, static_cast<std::size_t>(-1), Precision::f64}); }),
            "x cannot have -1 elements");
}

TEST(AgentsOwnLoop, AScheduleMayFallToZero) {
  Agent agent(MPI_COMM_WORLD);
  for (const std::string& method : method_names()) {
    Stepper stepper(agent, {.method = method});
    Numbers x{1};
    for (const double eta : {0.1, 0.0, 0.0, 0.1}) stepper.step(x, pull_towards(3), eta);
    stepper.finish();
    EXPECT_THAT(x[0], AllOf(testing::Gt(1), testing::Lt(3))) << method;
  }
}

TEST(AgentsOwnLoop, AllReduceRefusesStartsThatItWouldNeverJoin) {
  Agent agent(MPI_COMM_WORLD);
  if (agent.comm().size() == 1) return;
  Numbers x{1.0 * agent.comm().rank()};
  const auto pull = pull_towards(0);
  EXPECT_THAT(message_of([&] { Stepper(agent, {.method = "all-reduce"}).step(x, pull, 1); }),
              HasSubstr("must start the same"));
  EXPECT_THAT(
      message_of([&] { minimize(agent, x, pull, {.method = "all-reduce", .step_size = 1}); }),
      HasSubstr("must start the same"));
}

/// Mixes in every tenth step, and then calls `hazard`.
class SeldomMixing final : public Method {
 public:
  SeldomMixing(const Problem& p, std::function<void(Step)> hazard)
      : x_(p.x), channel_(p.gossip, x_), hazard_(std::move(hazard)) {
    channel_.skip_steps();
  }

  void step(Step k) override {
    if (k.index % 10 == 0) x_ = channel_.mix(x_, k.index);
    hazard_(k);
  }

 private:
  Vector& x_;
  Channel channel_;
  std::function<void(Step)> hazard_;
};

TEST(AgentsOwnLoop, NoExchangeIsMadeUpForAChannelThatSkipsSteps) {
  Agent agent(MPI_COMM_WORLD);
  const MethodFactory method = [&](const Problem& p, double /*eta0*/) {
    return std::make_unique<SeldomMixing>(p, [&](Step k) {
      if (agent.comm().is_root() && k.index == 1) throw std::range_error("mine");
    });
  };
  Numbers x(40);
  const MinimizeOptions options{.steps = 5, .step_size = 1, .own_method = method};
  EXPECT_EQ(message_of([&] { minimize(agent, x, pull_towards(0), options); }, Status::failed),
            "mine");
}

TEST(AgentsOwnLoop, ASecondProblemDoesNotResumeTheFirst) {
  Agent agent(MPI_COMM_WORLD);
  const TemporaryFolder folder;
  const CheckpointOptions checkpoints{agent.comm().broadcast(folder / "checkpoints"), 20};
  Numbers x(3);
  for (const double target : {1, 5}) {
    minimize(agent, x, pull_towards(target),
             {.steps = 21, .step_size = 0.5, .schedule = "constant"}, {}, checkpoints);
    EXPECT_THAT(x, testing::Each(DoubleNear(target, 1e-4)));
  }
}

TEST(AgentsOwnLoop, AnAgentMayBeIdleInARound) {
  const auto matchings = [](int n) {
    const auto at = [n](std::int64_t round) {
      return Graph(n, [=](int i) {
        const int partner = (i + round) % 2 == 0 ? i + 1 : i - 1;
        return std::vector{std::clamp(partner, 0, n - 1)};
      });
    };
    return Topology(make_topology("path", n).support, at, 2, /*equal_degrees=*/false);
  };
  Agent agent(MPI_COMM_WORLD, {.own_topology = matchings});
  for (int turn = 0; turn < 2; ++turn) {
    Numbers x{1.0 * agent.comm().rank()};
    average(agent, x);
    EXPECT_NEAR(x[0], (agent.comm().size() - 1) / 2.0, 1e-6);
  }
}

TEST(AgentsOwnLoop, AnOwnGraphIsCheckedAndMixesByItsMatrix) {
  Agent world(MPI_COMM_WORLD);
  const int rank = world.comm().rank();
  const int d = world.comm().size();
  Agent agent(MPI_COMM_WORLD, {.neighbours = {{rank > 0 ? rank - 1 : MPI_PROC_NULL}}});
  Numbers x{1.0 * rank};
  Averager(agent).mix(x);
  EXPECT_NEAR(x[0], (dense_mixing("path", d) * rank_numbers(d))[rank], 1e-14);

  const auto refusal = [](const AgentOptions& options) {
    return message_of([&] { const Agent made(MPI_COMM_WORLD, options); });
  };
  EXPECT_THAT(refusal({.neighbours = {{rank == 0 ? d : 0}}}),
              HasSubstr("agent 0 has the neighbour"));
  if (d < 3) return;
  EXPECT_THAT(refusal({.neighbours = std::vector<int>()}), HasSubstr("not connected"));
  const auto one_way = [](int n) {
    return Graph(n, [n](int i) { return std::vector{(i + 1) % n}; });
  };
  EXPECT_THAT(refusal({.own_topology = one_way}), HasSubstr("at both ends"));
  const auto endless = [](int n) {
    return make_topology("erdos-renyi:0.9", n, {.time_varying = true});
  };
  EXPECT_THAT(refusal({.own_topology = endless}), HasSubstr("must repeat"));
  const auto differs = [&](int n) { return make_topology(rank == 1 ? "star" : "path", n); };
  EXPECT_THAT(refusal({.own_topology = differs}), HasSubstr("all ranks must pass the same"));
}

}  // namespace
}  // namespace dunlin::test
