#include <dunlin/api/agent.hpp>

#include "gossip/consensus.hpp"
#include "support/dense_mixing.hpp"
#include "support/testing.hpp"

namespace dunlin::test {
namespace {

TEST(AgentsGossip, ARoundIsAProductWithW) {
  for (const char* topology : {"ring", "path", "star", "complete"}) {
    Agent agent(MPI_COMM_WORLD, {.topology = topology, .precision = "f64"});
    const int d = agent.comm().size();
    Vector z(agent.device(), d);
    z.write(Numbers{1}, agent.comm().rank());
    Channel channel(agent.gossip(), z);
    z = channel.mix(z, 0);
    const Eigen::VectorXd row = dense_mixing(topology, d).row(agent.comm().rank());
    EXPECT_LT(relative_error(z.to_host(), {row.data(), z.size()}), 1e-15) << topology;
    EXPECT_EQ(agent.gossip().bytes_sent(), ((row.array() > 0).count() - 1) * d * 8);
  }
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
}

TEST(AgentsGossip, TheAveragerReachesTheMeanOnAnyGraph) {
  for (const char* topology : {"ring", "path", "star", "complete", "erdos-renyi:0.4"}) {
    Agent agent(MPI_COMM_WORLD, {.topology = topology, .precision = "f64"});
    Numbers values{1.0 + agent.comm().rank(), 5};
    Averager(agent.gossip(), agent.gossip().schedule().rho(), agent.device(), 2).average(values);
    EXPECT_THAT(values, Pointwise(DoubleNear(1e-13), {(agent.comm().size() + 1) / 2.0, 5.0}))
        << topology;
  }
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
