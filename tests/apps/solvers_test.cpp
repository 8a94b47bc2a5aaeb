#include "support/commands.hpp"

#include <mpi.h>

namespace dunlin::test {
namespace {

using Train = CommandTest;
using Learn = CommandTest;

TEST_F(Train, ItWritesEveryFileOfARun) {
  write_table("data.h5", 600);
  const std::string log = succeed(mpirun(3) +
                                  "dunlin-dsgd train --data data.h5 --test data.h5 --model linear "
                                  "--loss hinge --batch 20 --epochs 8 --save-agents --out run");
  EXPECT_EQ(std::count(log.begin(), log.end(), '\n'), 10) << log;
  EXPECT_THAT(log, testing::Not(HasSubstr("\r")));
  EXPECT_EQ(summary("steps"), 80);
  EXPECT_EQ(summary("parameters"), 5);
  EXPECT_EQ(summary("bytes_sent"), 80 * 2 * 5 * 4);
  EXPECT_GT(summary("test_accuracy"), 0.97);
  for (const char* name : {"train_loss", "consensus_error", "peak_memory_bytes", "step_seconds"}) {
    EXPECT_GT(summary(name), 0) << name;
  }
  EXPECT_THAT(read_file(folder / "run/metrics.csv"),
              testing::StartsWith("epoch,step,seconds,step_size,train_loss,test_accuracy,consensus_"
                                  "error,bytes_sent\n1,10,"));

  const Numbers mean = read_numbers(folder / "run/result.h5", "parameters");
  const Numbers agents = read_numbers(folder / "run/result.h5", "agents");
  ASSERT_EQ(agents.size(), 15);
  for (std::size_t j = 0; j < 5; ++j)
    EXPECT_NEAR(mean[j], (agents[j] + agents[5 + j] + agents[10 + j]) / 3, 1e-6);
  EXPECT_GT(mean[0], 1);
  EXPECT_LT(mean[1], -1);
  EXPECT_THAT(read_numbers(folder / "run/result.h5", "classes"), ElementsAre(-1, 1));
}

TEST_F(Train, ABatchLargerThanAShardIsTheWholeShard) {
  write_table("data.h5", 10);
  const std::string command =
      mpirun(4) + "dunlin-dsgd train --data data.h5 --hidden 8 4 --steps 50 --step-size 0.1 ";
  succeed(command + "--batch 500 --out run");
  succeed(command + "--batch FULL --out full");
  EXPECT_EQ(summary("parameters"), 5 * 8 + 9 * 4 + 5 * 2);
  EXPECT_EQ(read_file(folder / "run/result.h5"), read_file(folder / "full/result.h5"));
}

TEST_F(Train, ThePresetIsThePapersProtocolAndOptionsOverrideIt) {
  Random random = seeded(0);
  write_data(folder / "images.h5", {4, 8, 8, 3}, normals(768, random), {0, 1, 0, 1});
  const std::string command =
      mpirun(2) + "dunlin-dsgd train --data images.h5 --preset paper --steps 1 ";
  succeed(command + "--method dsignsgd --model resnet20 --out run");
  EXPECT_THAT(read_file(folder / "run/config.toml"),
              AllOf(HasSubstr("augment = true"), HasSubstr("step-size = 0.0001\n"),
                    HasSubstr("weight-decay = 0.0005"), HasSubstr("resnet20"),
                    testing::Not(HasSubstr("epochs"))));
  succeed(command + "--config run/config.toml --method dsgd --no-augment --out large");
  EXPECT_THAT(
      read_file(folder / "large/config.toml"),
      AllOf(HasSubstr("augment = false"), HasSubstr("step-size = 0.2\n"), HasSubstr("resnet50")));
}

TEST_F(Train, ATerminalGetsABarWithTheTimeLeft) {
#ifndef OPEN_MPI
  GTEST_SKIP() << "other launchers give a rank no terminal";
#endif
  write_table("data.h5", 600);
  write_file(folder / "train.sh", mpirun(2) + "dunlin-dsgd train --data data.h5 --epochs 3");
  EXPECT_THAT(succeed("script -qec 'sh train.sh' /dev/null"),
              testing::ContainsRegex("step 2 of 6, 0:0[0-9] left"));
}

TEST_F(Learn, ItFindsTheAtomsOfAFolderOfShards) {
  succeed("dunlin-data synth --dimension 16 --samples 12000 --condition 10 --out y.h5");
  succeed("dunlin-data shard y.h5 --shards 5 --out shards");
  succeed(mpirun(4) + "dunlin-dmsp learn --data shards --topology star --save-agents --out run");
  EXPECT_LT(summary("recovery_error"), 0.01);
  EXPECT_LT(summary("atom_error"), 1e-5);
  EXPECT_GT(summary("solve_seconds"), 0);
  EXPECT_EQ(succeed("wc -l <run/metrics.csv"),
            std::to_string(std::lround(summary("iterations")) + 1) + "\n");
  EXPECT_EQ(succeed("head -1 run/metrics.csv"),
            "iteration,seconds,bytes_sent,consensus_error,recovery_error,atom_error\n");
  EXPECT_THAT(hdf5::Reader(folder / "run/result.h5").open("agents").dimensions(),
              ElementsAre(4, 16, 16));

  const Numbers truth = read_numbers(folder / "y.h5", "dictionary");
  const Numbers found = read_numbers(folder / "run/result.h5", "dictionary");
  for (std::size_t atom = 0; atom < 16; ++atom) {
    double best = 0;
    for (std::size_t other = 0; other < 16; ++other) {
      const double* start = &truth[16 * atom];
      best =
          std::max(best, std::abs(std::inner_product(start, start + 16, &found[16 * other], 0.0)));
    }
    EXPECT_NEAR(best, 1, 0.01);
  }
}

TEST_F(Learn, AgentsAgreeWhereTheMixingMatrixHasANegativeEigenvalue) {
  succeed("dunlin-data synth --dimension 50 --samples 20000 --condition 10 --out y.h5");
  for (const auto& [ranks, topology] :
       {std::pair{4, "ring"}, {6, "ring"}, {8, "hypercube"}, {6, "torus"}}) {
    succeed(mpirun(ranks) + "dunlin-dmsp learn --data y.h5 --out run --overwrite --topology " +
            topology);
    EXPECT_LT(summary("iterations") - summary("refinement_steps"), 30) << topology;
    EXPECT_LT(summary("consensus_error"), 1e-3) << topology;
  }
}

TEST_F(Learn, ThePapersAlgorithmReachesThePublishedError) {
  succeed("dunlin-data synth --dimension 25 --samples 10000 --sparsity 0.3 --out y.h5");
  succeed(mpirun(7) + "dunlin-dmsp learn --data y.h5 --plain --iterations 30 --out run");
  EXPECT_EQ(summary("iterations"), 30);
  EXPECT_NEAR(summary("recovery_error"), 0.0035, 0.0006);
}

}  // namespace
}  // namespace dunlin::test
