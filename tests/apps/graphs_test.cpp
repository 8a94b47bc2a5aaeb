#include "support/commands.hpp"

#include <nlohmann/json.hpp>

namespace dunlin::test {
namespace {

class Graphs : public CommandTest {
 protected:
  nlohmann::json facts(const std::string& options) const {
    return nlohmann::json::parse(succeed("dunlin-graph --json " + options + " 2>/dev/null"));
  }

  static std::string train(int ranks, const std::string& more) {
    return mpirun(ranks) + "dunlin-dsgd train --data data.h5 --out run " + more;
  }
};

TEST_F(Graphs, TheToolDescribesAndDrawsAGraph) {
  const auto ring = facts("--topology ring --agents 16 --parameters 10 --svg ring.svg");
  EXPECT_EQ(ring["agents"], 16);
  EXPECT_EQ(ring["edges"], 16);
  EXPECT_EQ(ring["connected"], true);
  EXPECT_NEAR(ring["rho"].get<double>(), 0.94925, 1e-5);
  EXPECT_EQ(ring["rounds"], 133);
  EXPECT_EQ(ring["mean_bytes_per_step"], 80);
  EXPECT_EQ(succeed("grep -c '<line' ring.svg; grep -c '<circle' ring.svg"), "16\n16\n");
  EXPECT_THAT(message("dunlin-graph --topology star --agents 9 --svg ring.svg"),
              HasSubstr("exists"));
  EXPECT_THAT(succeed("dunlin-graph --topology one-peer --agents 8"),
              testing::ContainsRegex("rounds +3\n"));
  EXPECT_THAT(message("dunlin-graph --topology ring"), HasSubstr("--agents is required"));
}

TEST_F(Graphs, AFileIsTheGraphOfARunAndPartOfItsIdentity) {
  write_table("data.h5", 90);
  write_file(folder / "g.txt", "10 20\n20 30\n");
  succeed(train(3, "--topology g.txt --steps 9"));
  succeed(train(3, "--topology path --steps 9 --out path"));
  EXPECT_EQ(read_file(folder / "run/result.h5"), read_file(folder / "path/result.h5"));
  EXPECT_THAT(succeed("mv g.txt h.txt; " + train(3, "--topology h.txt --steps 9")),
              HasSubstr("already finished"));
  write_file(folder / "h.txt", "10 20\n10 30\n");
  EXPECT_THAT(message(train(3, "--topology h.txt --steps 9")), HasSubstr("graph is a file with"));
  EXPECT_THAT(message(train(2, "--topology h.txt")), HasSubstr("has 3 nodes, and there are 2"));
  write_file(folder / "apart.txt", "a b\nc d\n");
  EXPECT_THAT(message(train(4, "--topology apart.txt")),
              HasSubstr("not connected: no path leads from node a to node c"));
  EXPECT_EQ(facts("--topology apart.txt")["connected"], false);
}

TEST_F(Graphs, DictionariesAreFoundOnDirectedAndTimeVaryingGraphs) {
  succeed("dunlin-data synth --dimension 16 --samples 12000 --condition 10 --out y.h5");
  for (const std::string graph :
       {"erdos-renyi:0.3 --directed --time-varying", "erdos-renyi:0.4 --directed", "one-peer",
        "regular:2 --time-varying", "path --chebyshev"}) {
    succeed(mpirun(7) + "dunlin-dmsp learn --data y.h5 --out run --overwrite --topology " + graph);
    EXPECT_LT(summary("atom_error"), 1e-4) << graph;
    EXPECT_LT(summary("consensus_error"), 1e-2) << graph;
  }
}

TEST_F(Graphs, AgentsWithFewerSamplesThanDimensionsComeToAgree) {
  succeed(
      "dunlin-data synth --dimension 30 --samples 700 --sparsity 0.2 --condition 10 --out y.h5");
  succeed(mpirun(24) +
          "dunlin-dmsp learn --data y.h5 --out run --topology erdos-renyi:0.3 --directed "
          "--time-varying");
  EXPECT_LT(summary("atom_error"), 1e-4);
}

TEST_F(Graphs, SixtyFourRanksSendWhatEightDo) {
#ifdef __SANITIZE_ADDRESS__
  GTEST_SKIP() << "too much memory under the sanitizer";
#endif
  write_table("data.h5", 640);
  for (const int ranks : {8, 64}) {
    succeed(train(ranks, "--model linear --loss hinge --steps 100 --overwrite --test data.h5"));
    EXPECT_EQ(summary("bytes_sent"), 100 * 2 * 5 * 4);
    EXPECT_GT(summary("test_accuracy"), 0.95);
  }
}

TEST_F(Graphs, ShardsAreSortedOrSkewedAndInfoShowsHow) {
  Numbers y(600);
  for (std::size_t i = 0; i < y.size(); ++i) y[i] = static_cast<double>(i % 3);
  write_data(folder / "data.h5", {600, 1}, y, y);
  succeed("dunlin-data shard data.h5 --shards 2 --split sorted --out sorted");
  EXPECT_THAT(succeed("dunlin-data info sorted"),
              AllOf(HasSubstr("; classes 0:200 1:100\n"), HasSubstr("; classes 1:100 2:200\n")));
  succeed("dunlin-data shard data.h5 --shards 30 --split dirichlet:0.001 --out skewed");
  EXPECT_THAT(succeed("dunlin-data info skewed"),
              AllOf(HasSubstr("600 in 30 shards"), testing::Not(HasSubstr(": 0 samples"))));
  EXPECT_THAT(message("dunlin-data shard data.h5 --split dirichlet:0 --out none"),
              HasSubstr("<= A <="));
}

}  // namespace
}  // namespace dunlin::test
