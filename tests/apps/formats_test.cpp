#include "support/commands.hpp"

// tests/fixtures/N holds files as the first release of format version N wrote them.

namespace dunlin::test {
namespace {

class Formats : public CommandTest {
 protected:
  void SetUp() override { succeed("cp -r '" DUNLIN_ROOT "/tests/fixtures/1/.' ."); }

  void expect_resumed(const std::string& command, const std::string& run, const std::string& name) {
    EXPECT_THAT(succeed(mpirun(2) + command + " --config " + run + "/config.toml"),
                HasSubstr("already finished"));
    EXPECT_THAT(succeed(mpirun(2) + command + " --config stopped-" + run + "/config.toml"),
                HasSubstr("Resuming from the checkpoint of step 2."));
    EXPECT_LT(relative_error(read_numbers(folder / ("stopped-" + run) / "result.h5", name),
                             read_numbers(folder / run / "result.h5", name)),
              1e-9);
    succeed(mpirun(3) + command + " --config " + run + "/config.toml --out next --start-from " +
            run);
  }
};

TEST_F(Formats, TrainingOfVersion1) { expect_resumed("dunlin-dsgd train", "train", "parameters"); }

// The edits make the folder what a release with other defaults and fewer columns would have left.
TEST_F(Formats, AnUnfinishedRunKeepsItsDefaultsAndColumns) {
  write_table("data.h5", 50);
  const std::string train =
      "dunlin-dsgd train --data data.h5 --test data.h5 --model linear --loss absolute ";
  succeed(train + "--step-size 0.07 --epochs 30 --out whole");
  message(train + "--step-size 0.07 --epochs 30 --out run --time-limit 1e-9", 75);
  succeed(R"(sed -i 's/^filled-in = "/& epochs=30 step-size=0.07/' run/config.toml)");
  succeed("cut -d, -f1-6,8- run/metrics.csv >fewer && mv fewer run/metrics.csv");
  EXPECT_THAT(message(train + "--out run --l1 0.1"), HasSubstr("another run"));
  EXPECT_THAT(succeed(train + "--out run --overwrite"), HasSubstr("Resuming"));
  EXPECT_EQ(read_file(folder / "run/result.h5"), read_file(folder / "whole/result.h5"));
  EXPECT_EQ(succeed("cut -d, -f4- run/metrics.csv"), succeed("cut -d, -f4-6,8- whole/metrics.csv"));
  EXPECT_THAT(succeed(train + "--out run"), HasSubstr("already finished"));
  succeed(train + "--out run --overwrite --progress none");
  EXPECT_THAT(read_file(folder / "run/config.toml"), HasSubstr(R"(precondition = "on")"));
}

TEST_F(Formats, ARunFromBeforeOutliersWereLeftOutKeepsThem) {
  const std::string learn = mpirun(2) + "dunlin-dmsp learn --config copy/config.toml";
  const std::string typed = mpirun(2) + "dunlin-dmsp learn --data signals.h5 --iterations 5 " +
                            "--refine 0 --precision f64 --out stopped-learn";
  succeed("cp -r stopped-learn copy");
  for (const std::string& command : {typed, learn, learn + " --keep-outliers"}) {
    succeed("rm -r stopped-learn && cp -r copy stopped-learn");
    message(command + " --time-limit 1e-9", 75);
    EXPECT_THAT(succeed(command), HasSubstr("Resuming from the checkpoint of step 3."));
    EXPECT_THAT(read_file(folder / "stopped-learn/config.toml"), HasSubstr("keep-outliers = true"));
    EXPECT_THAT(succeed(command), HasSubstr("already finished"));
  }
}

TEST_F(Formats, LearningOfVersion1) { expect_resumed("dunlin-dmsp learn", "learn", "dictionary"); }

}  // namespace
}  // namespace dunlin::test
