#include "graph/convergence.hpp"
#include "support/dense_mixing.hpp"
#include "support/testing.hpp"

#include <numbers>

namespace dunlin::test {
namespace {

MixingSchedule schedule_named(std::string_view topology, int agents, Randomness randomness = {}) {
  return {make_topology(topology, agents, randomness), "auto"};
}

std::vector<int> sources(std::string_view topology, int agents, int agent, int round = 0) {
  return make_topology(topology, agents).at(round).sources(agent);
}

TEST(Graph, RhoMatchesClosedForms) {
  for (const int d : {3, 8, 16, 32, 500}) {
    EXPECT_NEAR(rho(schedule_named("ring", d)), (1 + 2 * std::cos(2 * std::numbers::pi / d)) / 3,
                1e-9)
        << d;
    EXPECT_NEAR(rho(schedule_named("path", d)), (1 + 2 * std::cos(std::numbers::pi / d)) / 3, 1e-9)
        << d;
    EXPECT_NEAR(rho(schedule_named("star", d)), 1 - 1.0 / d, 1e-9) << d;
    EXPECT_NEAR(rho(schedule_named("complete", d)), 0, 1e-9) << d;
  }
  EXPECT_NEAR(rho(schedule_named("ring", 8)), 0.80474, 1e-5);
  EXPECT_NEAR(rho(schedule_named("hypercube", 32)), 4.0 / 6, 1e-9);
  EXPECT_EQ(rho(schedule_named("ring", 2)), 0);
  EXPECT_EQ(rho(schedule_named("ring", 1)), 0);
  EXPECT_NEAR(rho(schedule_named("exponential", 32)), 1 - 2.0 / 6, 1e-9);
  EXPECT_NEAR(rho(schedule_named("exponential", 2048)), 1 - 2.0 / 12, 1e-6);
  EXPECT_NEAR(rho(schedule_named("regular:1", 9, {.directed = true})),
              std::cos(std::numbers::pi / 9), 1e-9);
  EXPECT_EQ(rho(schedule_named("one-peer", 16)), 0);
}

TEST(Graph, RoundsMatchKnownFigures) {
  EXPECT_EQ(rounds_to_leave(1e-9, schedule_named("one-peer", 64)), 6);
  const double ring = rho(schedule_named("ring", 36));
  EXPECT_EQ(plain_rounds_to_leave(0.603, ring), 50);
  EXPECT_EQ(chebyshev_rounds_to_leave(0.0017, ring), 50);
}

TEST(Graph, NeighboursAreThoseOfTheDefinition) {
  EXPECT_THAT(sources("ring", 1, 0), ElementsAre());
  EXPECT_THAT(sources("ring", 2, 0), ElementsAre(1));
  EXPECT_THAT(sources("Star", 4, 0), ElementsAre(1, 2, 3));
  EXPECT_THAT(sources("grid", 12, 4), ElementsAre(0, 5, 8));
  EXPECT_THAT(sources("torus", 12, 0), ElementsAre(1, 3, 4, 8));
  EXPECT_THAT(sources("hypercube", 8, 5), ElementsAre(1, 4, 7));
  EXPECT_THAT(sources("exponential", 7, 3), ElementsAre(1, 2, 6));
  EXPECT_THAT(sources("one-peer", 7, 3, 5), ElementsAre(6));
}

/// Both views of a round must be the definition's, and be of the kind that the schedule claims.
void expect_definition(const MixingSchedule& schedule, int round) {
  const Eigen::MatrixXd truth = dense_round(schedule, round);
  const std::vector<Neighbourhood> rows = schedule.matrix(round);
  Eigen::MatrixXd w = 0 * truth;
  for (int i = 0; i < schedule.agents(); ++i) {
    EXPECT_EQ(schedule.neighbourhood(i, round).weights, rows[i].weights);
    for (std::size_t k = 0; k < rows[i].sources.size(); ++k)
      w(i, rows[i].sources[k]) = rows[i].weights[k];
    w(i, i) = rows[i].row_sum - w.row(i).sum();
  }
  EXPECT_LT((w - truth).norm(), 1e-14);
  EXPECT_GT(w.diagonal().minCoeff(), 0);
  EXPECT_TRUE(schedule.kind() != Stochastic::symmetric || w.isApprox(w.transpose()));
}

TEST(Graph, EveryTopologyIsConnectedAndEveryRuleIsItsDefinition) {
  for (const char* name :
       {"ring", "path", "star", "complete", "grid", "torus", "erdos-renyi:0.3"}) {
    for (int d = 1; d <= 20; ++d) {
      const Topology topology = make_topology(name, d, {static_cast<std::uint64_t>(d)});
      EXPECT_TRUE(topology.support.connected());
      for (const char* rule : {"metropolis", "laplacian", "out-degree"})
        expect_definition({topology, rule}, 0);
    }
  }
  for (int d = 4; d <= 20; ++d) {
    for (const char* name : {"exponential", "one-peer"})
      expect_definition(schedule_named(name, d), d);
    for (const bool directed : {false, true}) {
      for (const char* name : {"erdos-renyi:0.4", "regular:2"}) {
        EXPECT_TRUE(make_topology(name, d, {1, directed}).support.connected());
        expect_definition(schedule_named(name, d, {1, directed, true}), d);
      }
    }
  }
}

TEST(Graph, RandomGraphsHaveTheirDegreesAndVary) {
  for (const bool directed : {false, true}) {
    for (int k = 1; k < 12; ++k) {
      const Topology topology =
          make_topology("regular:" + std::to_string(k), 12, {5, directed, true});
      const Eigen::MatrixXd edge = edges_of(topology.at(3));
      EXPECT_TRUE((edge.rowwise().sum().array() == k).all() &&
                  (edge.colwise().sum().array() == k).all());
      EXPECT_TRUE(edge == edges_of(topology.at(3)));
      EXPECT_TRUE(k == 11 || edge != edges_of(topology.at(4)));
    }
    const Eigen::MatrixXd edge =
        edges_of(make_topology("erdos-renyi:0.2", 200, {5, directed}).at(0));
    EXPECT_NEAR(edge.mean(), 0.2, 0.01);
    EXPECT_NEAR(edge.cwiseProduct(edge.transpose()).mean(), directed ? 0.04 : 0.2, 0.01);
  }
}

TEST(Graph, ImpossibleTopologiesAreRefused) {
  EXPECT_THAT(message_of([] { schedule_named("hypercube", 6); }), HasSubstr("power of two"));
  EXPECT_THAT(message_of([] { schedule_named("erdos-renyi:0.001", 30); }),
              HasSubstr("not connected"));
  EXPECT_THAT(message_of([] { schedule_named("regular:1", 4); }), HasSubstr("not connected"));
  EXPECT_THAT(message_of([] { schedule_named("regular:3", 7); }), HasSubstr("even"));
  EXPECT_THAT(message_of([] { schedule_named("regular:7", 7); }), HasSubstr("one less"));
  EXPECT_THAT(message_of([] { schedule_named("erdos-renyi:2", 3); }), HasSubstr("P <= 1"));
  EXPECT_THAT(message_of([] { schedule_named("mesh", 3); }), HasSubstr("choose from ring"));
  EXPECT_THAT(message_of([] { schedule_named("ring", 3, {.directed = true}); }),
              HasSubstr("not for ring"));
  EXPECT_THAT(message_of([] { MixingSchedule(make_topology("one-peer", 4), "metropolis"); }),
              HasSubstr("use out-degree"));
}

}  // namespace
}  // namespace dunlin::test
