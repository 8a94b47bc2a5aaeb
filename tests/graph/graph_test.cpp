#include <dunlin/graph/mixing.hpp>

#include "support/testing.hpp"

#include <numbers>

namespace dunlin::test {
namespace {

double rho(std::string_view topology, int agents) {
  return metropolis(make_topology(topology, agents), 0)->rho();
}

TEST(Graph, RhoMatchesClosedForms) {
  for (const int d : {3, 8, 16, 32, 500}) {
    EXPECT_NEAR(rho("ring", d), (1 + 2 * std::cos(2 * std::numbers::pi / d)) / 3, 1e-9) << d;
    EXPECT_NEAR(rho("path", d), (1 + 2 * std::cos(std::numbers::pi / d)) / 3, 1e-9) << d;
    EXPECT_NEAR(rho("star", d), 1 - 1.0 / d, 1e-9) << d;
    EXPECT_NEAR(rho("complete", d), 0, 1e-9) << d;
  }
  EXPECT_NEAR(rho("ring", 8), 0.80474, 1e-5);
  EXPECT_NEAR(rho("hypercube", 32), 4.0 / 6, 1e-9);
  EXPECT_EQ(rho("ring", 2), 0);
  EXPECT_EQ(rho("ring", 1), 0);
}

TEST(Graph, NeighboursAreThoseOfTheDefinition) {
  EXPECT_THAT(make_topology("ring", 1).neighbours(0), ElementsAre());
  EXPECT_THAT(make_topology("ring", 2).neighbours(0), ElementsAre(1));
  EXPECT_THAT(make_topology("Star", 4).neighbours(0), ElementsAre(1, 2, 3));
  EXPECT_THAT(make_topology("grid", 12).neighbours(4), ElementsAre(0, 5, 8));
  EXPECT_THAT(make_topology("torus", 12).neighbours(0), ElementsAre(1, 3, 4, 8));
  EXPECT_THAT(make_topology("hypercube", 8).neighbours(5), ElementsAre(1, 4, 7));
}

TEST(Graph, EveryTopologyIsConnectedWithSymmetricWeights) {
  for (const char* name :
       {"ring", "path", "star", "complete", "grid", "torus", "erdos-renyi:0.3"}) {
    for (int d = 1; d <= 20; ++d) {
      const Graph graph = make_topology(name, d, d);
      EXPECT_TRUE(graph.connected());
      std::vector<Numbers> w(d, Numbers(d));
      for (int i = 0; i < d; ++i) {
        const auto row = metropolis(graph, i);
        double sum = 0;
        for (std::size_t k = 0; k < row->sources().size(); ++k)
          sum += w[i][row->sources()[k]] = row->weights(0)[k];
        EXPECT_LT(sum, 1);
        for (int j = 0; j < i; ++j) EXPECT_EQ(w[i][j], w[j][i]) << name << d;
      }
    }
  }
}

TEST(Graph, ImpossibleTopologiesAreRefused) {
  EXPECT_THAT(message_of([] { make_topology("hypercube", 6); }), HasSubstr("power of two"));
  EXPECT_THAT(message_of([] { make_topology("erdos-renyi:0.001", 30); }),
              HasSubstr("not connected"));
  EXPECT_THAT(message_of([] { make_topology("erdos-renyi:2", 3); }), HasSubstr("P <= 1"));
  EXPECT_THAT(message_of([] { make_topology("mesh", 3); }), HasSubstr("choose from ring"));
}

}  // namespace
}  // namespace dunlin::test
