#include <dunlin/api/agent.hpp>

#include "backends/backend.hpp"
#include "gossip/consensus.hpp"
#include "support/dense_mixing.hpp"
#include "support/testing.hpp"

#include <malloc.h>

namespace dunlin::test {
namespace {

std::vector<AgentOptions> all_kinds_of_graph() {
  std::vector<AgentOptions> kinds;
  for (const char* name : {"ring", "path", "star", "complete", "exponential", "one-peer"})
    kinds.push_back({.topology = name});
  kinds.push_back({.topology = "star", .weights = "laplacian"});
  for (const int bits : {0, 1, 2, 3}) {
    kinds.push_back(
        {.topology = "erdos-renyi:0.4", .directed = bits % 2 == 1, .time_varying = bits >= 2});
  }
  for (AgentOptions& kind : kinds) kind.precision = "f64";
  return kinds;
}

/// This agent's row of the matrix that a step stands for.
Eigen::RowVectorXd row_of_step(Agent& agent, Gossip& gossip, std::int64_t step) {
  Vector z(agent.device(), agent.comm().size());
  z.write(Numbers{1}, agent.comm().rank());
  Channel channel(gossip, z, Stochastic::columns);
  z = channel.mix(z, step);
  Eigen::RowVectorXd row(z.size());
  z.read({row.data(), z.size()});
  return row;
}

TEST(AgentsGossip, ARoundIsAProductWithW) {
  for (const AgentOptions& options : all_kinds_of_graph()) {
    Agent agent(MPI_COMM_WORLD, options);
    const int rank = agent.comm().rank();
    std::int64_t copies = 0;
    for (const int round : {0, 1, 2, 7, 2}) {
      const Eigen::MatrixXd w = dense_round(agent.gossip().schedule(), round);
      EXPECT_LT((row_of_step(agent, agent.gossip(), round) - w.row(rank)).norm(), 1e-15)
          << options.topology;
      copies += (w.col(rank).array() > 0).count() - 1;
    }
    EXPECT_EQ(agent.gossip().bytes_sent(), copies * agent.comm().size() * 8);
  }
}

TEST(AgentsGossip, RoundsAndLocalStepsAreProductsOfTheSchedule) {
  Agent agent(MPI_COMM_WORLD, all_kinds_of_graph().back());
  const int rank = agent.comm().rank();
  const auto w = [&](int round) { return dense_round(agent.gossip().schedule(), round); };
  Gossip gossip(agent.gossip(), {.rounds = 3, .local_steps = 2});
  EXPECT_EQ(row_of_step(agent, gossip, 2)[rank], 1);
  EXPECT_EQ(gossip.bytes_sent(), 0);
  EXPECT_LT((row_of_step(agent, gossip, 3) - (w(5) * w(4) * w(3)).row(rank)).norm(), 1e-15);
}

TEST(AgentsGossip, ChebyshevRoundsAreThePolynomial) {
  Agent agent(MPI_COMM_WORLD, {.topology = "path", .precision = "f64"});
  const int d = agent.comm().size();
  const double rho = (1 + 2 * std::cos(std::numbers::pi / d)) / 3;
  const Eigen::MatrixXd w = dense_mixing("path", d);
  // T_4(W/ρ) / T_4(1/ρ)
  const Eigen::MatrixXd truth = (8 * w * w * w * w - 8 * rho * rho * w * w +
                                 std::pow(rho, 4) * Eigen::MatrixXd::Identity(d, d)) /
                                (8 - 8 * rho * rho + std::pow(rho, 4));
  Gossip gossip(agent.gossip(), {.rounds = 4, .chebyshev = true});
  EXPECT_LT((row_of_step(agent, gossip, 0) - (d > 2 ? truth : w).row(agent.comm().rank())).norm(),
            1e-10);
}

TEST(AgentsGossip, ALargeVectorArrivesWholeInChunksAndLegs) {
  Agent agent(MPI_COMM_WORLD, {.topology = "star"});
  constexpr std::size_t size = 1'200'001;
  const Eigen::VectorXd levels =
      Eigen::VectorXd::LinSpaced(agent.comm().size(), 1, agent.comm().size());
  const auto filled = [&](const Eigen::VectorXd& by_agent) {
    Numbers values(size);
    for (std::size_t i = 0; i < size; ++i)
      values[i] = by_agent[agent.comm().rank()] * static_cast<double>(i % 1001);
    return values;
  };
  Vector z(agent.device(), size);
  z.write(filled(levels));
  Channel channel(agent.gossip(), z);
  z = channel.mix(z, 0);
  EXPECT_LT(relative_error(z.to_host(), filled(dense_mixing("star", agent.comm().size()) * levels)),
            1e-6);
}

TEST(AgentsGossip, BuffersFollowTheDegreeAndAreBounded) {
  const auto copies = [](const char* topology) {
    constexpr std::size_t size = 1 << 22;
    Agent agent(MPI_COMM_WORLD, {.topology = topology});
    const Vector z(agent.device(), size);
    const std::size_t before = agent.backend().reserved_bytes();
    const Channel channel(agent.gossip(), z);
    return static_cast<double>(agent.backend().reserved_bytes() - before) / (4 * size);
  };
  EXPECT_EQ(copies("ring"), std::min(Communicator(MPI_COMM_WORLD).size() - 1, 2));
  EXPECT_LE(copies("complete"), 5);
}

TEST(AgentsGossip, AgreedValuesDoNotDriftInSinglePrecision) {
  Agent agent(MPI_COMM_WORLD, {.topology = "erdos-renyi:0.5"});
  Random random = seeded(3);
  Vector z(agent.device(), 100);
  z.write(normals(100, random));
  const Numbers before = z.to_host();
  Channel channel(agent.gossip(), z);
  for (int round = 0; round < 500; ++round) z = channel.mix(z, round);
  EXPECT_EQ(z.to_host(), before);
  Gossip accelerated(agent.gossip(), {.rounds = 500, .chebyshev = true});
  Channel other(accelerated, z);
  z = other.mix(z, 0);
  EXPECT_LT(relative_error(z.to_host(), before), 2e-6);
}

TEST(AgentsGossip, AveragingReachesTheMeanOnAnyGraph) {
  for (const AgentOptions& options : all_kinds_of_graph()) {
    Agent agent(MPI_COMM_WORLD, options);
    Gossip gossip = averaging(agent.gossip());
    const Eigen::RowVectorXd row = row_of_step(agent, gossip, 0);
    EXPECT_LT((row.array() / row.mean() - 1).abs().maxCoeff(), 1e-12) << options.topology;
  }
}

TEST(AgentsGossip, CompressedRoundsKeepTheMeanAndReachIt) {
  Agent agent(MPI_COMM_WORLD, {.topology = "star", .precision = "f64"});
  constexpr std::size_t size = 40;
  for (const auto& [compress, bytes] :
       {std::pair{"bf16", 80}, {"sign", 4 + 8}, {"top-k:0.1", 32}}) {
    Gossip gossip(agent.gossip(), {.compress = compress});
    Random random = seeded(agent.comm().rank());
    Vector z(agent.device(), size);
    z.write(normals(size, random));
    Vector mean = zeros_like(z);
    measure_consensus(agent.comm(), z, mean);
    Channel channel(gossip, z);
    for (int round = 0; round < 1000; ++round) z = channel.mix(z, round);
    EXPECT_LT(relative_error(z.to_host(), mean.to_host()), 1e-6) << compress;
    EXPECT_EQ(gossip.bytes_sent(),
              1000 * bytes * (agent.comm().is_root() ? agent.comm().size() - 1 : 1));
  }
}

TEST(AgentsGossip, ManyRandomRoundsDoNotLeak) {
  Agent agent(MPI_COMM_WORLD, all_kinds_of_graph().back());
  Vector z(agent.device(), 1);
  z.write(Numbers{1});
  Channel channel(agent.gossip(), z, Stochastic::columns);
  // More rounds than MPI has communicators, where that is quick.
  const int rounds = agent.comm().size() <= 3 ? 100'000 : 5'000;
  std::size_t early = 0;
  for (int round = 0; round < rounds; ++round) {
    z = channel.mix(z, round);
    if (round == rounds / 10) early = mallinfo2().uordblks;
  }
  EXPECT_LE(mallinfo2().uordblks, early + 100'000);
  EXPECT_NEAR(agent.comm().mean(z.to_host()[0]), 1, 1e-10);
}

TEST(AgentsGossip, TheConsensusErrorOfTheRanksIsTheirDeviation) {
  Agent agent(MPI_COMM_WORLD);
  const double d = agent.comm().size();
  Vector z(agent.device(), 70'000);
  Vector mean = zeros_like(z);
  z.write(Numbers(1, agent.comm().rank()), 69'999);
  EXPECT_NEAR(measure_consensus(agent.comm(), z, mean), std::sqrt((d * d - 1) / 12), 1e-12);
  EXPECT_NEAR(mean.to_host().back(), (d - 1) / 2, 1e-6);
}

}  // namespace
}  // namespace dunlin::test
