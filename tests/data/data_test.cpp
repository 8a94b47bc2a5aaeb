#include "data/batches.hpp"
#include "data/dealing.hpp"
#include "data/inputs.hpp"
#include "data/splits.hpp"
#include "data/statistics.hpp"
#include "support/testing.hpp"

#include <set>

namespace dunlin::test {
namespace {

TEST(Dealing, EveryRowGoesToOneAgentAndSizesAreEven) {
  Random random = seeded(1);
  for (int trial = 0; trial < 200; ++trial) {
    const std::size_t rows = random.below(trial < 100 ? 30 : 50'000);
    const std::size_t agents = 1 + random.below(12);
    std::vector<int> owners(rows);
    for (std::size_t agent = 0; agent < agents; ++agent) {
      std::size_t size = 0;
      for (const Range block : deal_rows(rows, {agent, agents})) {
        for (std::size_t row = block.first; row < block.end(); ++row, ++size) ++owners.at(row);
      }
      EXPECT_TRUE(size == rows / agents || size == ceil_div(rows, agents));
    }
    EXPECT_THAT(owners, testing::Each(1));
  }
}

TEST(Dealing, SortedAndPeriodicLabelsSpreadEvenly) {
  for (std::size_t agent = 0; agent < 8; ++agent) {
    Numbers sorted(10);
    Numbers periodic(8);
    for (const Range block : deal_rows(8000, {agent, 8})) {
      for (std::size_t row = block.first; row < block.end(); ++row) {
        ++sorted[row / 800];
        ++periodic[row % 8];
      }
    }
    EXPECT_THAT(sorted, testing::Each(DoubleNear(100, 1)));
    EXPECT_THAT(periodic, testing::Each(DoubleNear(125, 45)));
  }
}

TEST(Dealing, EveryShardIsTakenWholeForAnyNumberOfAgents) {
  for (std::size_t shards = 1; shards < 10; ++shards) {
    for (std::size_t agents = 1; agents < 10; ++agents) {
      Numbers taken(shards);
      std::set<std::pair<std::size_t, std::size_t>> pieces;
      for (std::size_t agent = 0; agent < agents; ++agent) {
        for (const auto [shard, share] : deal_shards(shards, {agent, agents})) {
          taken[shard] += 1 / static_cast<double>(share.of);
          EXPECT_TRUE(share.index < share.of && pieces.emplace(shard, share.index).second);
        }
      }
      EXPECT_THAT(taken, testing::Each(DoubleNear(1, 1e-12)));
    }
  }
}

TEST(Batches, APassRepeatsNoSampleAndAStepDecidesItsBatch) {
  Batches batches(103, 10, 5, 2);
  std::vector<std::size_t> seen;
  for (int step = 10; step < 20; ++step) {
    const auto rows = batches.rows(step);
    seen.insert(seen.end(), rows.begin(), rows.end());
  }
  EXPECT_EQ(std::set(seen.begin(), seen.end()).size(), 100);
  EXPECT_NE(batches.rows(0)[0], seen[0]);
  EXPECT_EQ(Batches(103, 10, 5, 2).rows(13)[4], seen[34]);
  EXPECT_EQ(Batches(3, 10, 5, 2).rows(7).size(), 3);
}

TEST(Scaling, ALargeOffsetCostsNoDigitsAndAConstantGetsDeviationOne) {
  const Samples table{{.channels = 2}, Numbers{1e12 + 1, 0.1, 1e12 + 3, 0.1, 1e12 + 5, 0.1}};
  const Scaling scaling = measure_scaling(table, [](std::span<double> /*sums*/) {});
  EXPECT_THAT(scaling.mean, Pointwise(DoubleNear(1e-12), {1e12 + 3, 0.1}));
  EXPECT_THAT(scaling.deviation, Pointwise(DoubleNear(1e-12), {std::sqrt(8.0 / 3), 1.0}));
}

TEST(Scaling, ImagesAreMeasuredPerChannel) {
  const Samples image{{1, 2, 2}, std::vector<std::uint8_t>{0, 10, 4, 30}};
  const Scaling scaling = measure_scaling(image, [](std::span<double> /*sums*/) {});
  EXPECT_THAT(scaling.mean, ElementsAre(2, 20));
  EXPECT_THAT(scaling.deviation, ElementsAre(2, 10));
}

TEST(Inputs, CurvatureIsTheLargestEigenvalue) {
  const Samples table{{.channels = 2}, Numbers{3, 4, -3, -4}};
  EXPECT_NEAR(input_curvature({table, no_scaling(2)}, std::vector<std::size_t>{0, 1}), 25, 1e-6);
}

TEST(Inputs, AugmentationsCoverAllShiftsAndBothSides) {
  std::vector<Augmentation> drawn(4000);
  draw_augmentations(0, 1, 2, drawn);
  std::set<std::tuple<int, int, bool>> kinds;
  for (const auto [down, right, flip] : drawn) kinds.emplace(down, right, flip);
  EXPECT_EQ(kinds.size(), 9 * 9 * 2);
  EXPECT_EQ(*kinds.begin(), std::tuple(-4, -4, false));
}

TEST(Splits, DirichletSharesHaveTheirVariance) {
  Numbers labels(200'000);
  for (std::size_t i = 0; i < labels.size(); ++i) labels[i] = static_cast<double>(i % 1000);
  for (const double alpha : {0.1, 1.0, 5.0}) {
    const std::vector<std::size_t> shard = split_dirichlet(labels, 4, alpha, 1);
    Numbers shares(4000);
    for (std::size_t i = 0; i < labels.size(); ++i) shares[i % 1000 * 4 + shard[i]] += 1.0 / 200;
    double variance = 0;
    for (const double share : shares) variance += std::pow(share - 0.25, 2) / 4000;
    EXPECT_NEAR(variance * (4 * alpha + 1) / (0.25 * 0.75), 1, 0.08) << alpha;
  }
}

}  // namespace
}  // namespace dunlin::test
