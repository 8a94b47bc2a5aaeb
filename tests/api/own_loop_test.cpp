#include <dunlin/dunlin.hpp>

#include "support/dense_mixing.hpp"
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
  EXPECT_EQ(message_of([&] {
              after_a_good_step({0, 0, 0}, {0, 0}, 1);
            }),
            "x has 3 doubles on rank 0, and the first x had 2 doubles");
  EXPECT_THAT(message_of([&] { after_a_good_step({0, 0}, {0}, 1); }), HasSubstr("g has 1 doubles"));
  EXPECT_THAT(message_of([&] {
                after_a_good_step({0, 0}, {0, 0}, -1);
              }),
              HasSubstr("must be a positive"));
  EXPECT_THAT(message_of(
                  [&] {
                    after_a_good_step({0, 0}, {0, NAN}, 1);
                  },
                  Status::diverged),
              HasSubstr("no longer finite"));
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
  const auto differs = [&](int n) { return make_topology(rank == 1 ? "star" : "path", n); };
  EXPECT_THAT(refusal({.own_topology = differs}), HasSubstr("all ranks must pass the same"));
}

}  // namespace
}  // namespace dunlin::test
