#include "support/commands.hpp"

namespace dunlin::test {
namespace {

class RunFolder : public CommandTest {
 protected:
  void SetUp() override {
    write_table(data, 100);
    succeed(train());
  }

  static std::string train(const std::string& more = "", int ranks = 2) {
    return mpirun(ranks) +
           "dunlin-dsgd train --data a*.h5 --hidden 6,5 --l1 1e-5 --steps 20 --out run " + more;
  }

  std::string snapshot() const { return succeed("ls -liA --full-time run; cksum run/*"); }

  const std::string data = "a \"quoted\" \\ näme, $HOME #1.h5";
};

TEST_F(RunFolder, AFinishedRunIsLeftAlone) {
  const std::string before = snapshot();
  EXPECT_THAT(succeed(train("--threads 2")), HasSubstr("already finished"));
  EXPECT_EQ(snapshot(), before);
}

TEST_F(RunFolder, BindingOpenMpsThreadsLeavesTheirNumber) {
#ifdef __clang__
  GTEST_SKIP() << "the OpenMP under oneDNN binds the thread before clang's has seen the cores";
#endif
  const auto threads = [&](const std::string& setting) {
    return succeed(setting + " dunlin-dsgd train --data a*.h5 --steps 1 --out one --overwrite" +
                   " --progress none && grep ^threads one/config.toml");
  };
  EXPECT_EQ(threads("OMP_PROC_BIND=true"), threads(""));
}

TEST_F(RunFolder, AnotherRunIsRefusedWithTheDifference) {
  const std::string before = snapshot();
  EXPECT_THAT(message(train("--method dsgd-t")), HasSubstr("method is dsgd there and dsgd-t here"));
  EXPECT_THAT(message(train("", 3)), HasSubstr("agents is 2 there and 3 here"));
  EXPECT_THAT(message(train("--overwrite --model none")), HasSubstr("--model"));
  write_table(data, 100, 4, 1);
  EXPECT_THAT(message(train()), HasSubstr("training-data"));
  EXPECT_EQ(snapshot(), before);
  succeed(train("--overwrite --steps 7"));
  EXPECT_EQ(summary("steps"), 7);
}

TEST_F(RunFolder, ItsConfigRepeatsTheRunFromAnywhere) {
  succeed("mkdir other && cd other && " + mpirun(2) +
          "dunlin-dsgd train --config ../run/config.toml --out again");
  EXPECT_EQ(read_file(folder / "other/again/result.h5"), read_file(folder / "run/result.h5"));
  succeed(mpirun(2) + "dunlin-dsgd train --config run/config.toml --epochs 3 --out short");
  EXPECT_EQ(summary("steps", "short"), 3);
}

TEST_F(RunFolder, WhatARunFilledInIsChosenAgainForAnotherRun) {
  succeed(mpirun(2) +
          "dunlin-dsgd train --config run/config.toml --method dsignsgd --topology exponential "
          "--out sign");
  EXPECT_THAT(read_file(folder / "sign/config.toml"),
              AllOf(HasSubstr("step-size = 0.001\n"), HasSubstr("out-degree")));
  succeed("sed -i 's/^step-size.*/step-size = 0.007/' run/config.toml");
  succeed(mpirun(2) + "dunlin-dsgd train --config run/config.toml --seed 1 --out edited");
  EXPECT_THAT(read_file(folder / "edited/config.toml"), HasSubstr("step-size = 0.007\n"));
}

TEST_F(RunFolder, AnUnfinishedRunStartsAgain) {
  const std::string result = read_file(folder / "run/result.h5");
  succeed("rm run/summary.json run/result.h5");
  succeed(train());
  EXPECT_EQ(read_file(folder / "run/result.h5"), result);
  EXPECT_EQ(succeed("wc -l <run/metrics.csv"), "21\n");
}

TEST_F(RunFolder, FilesOfUnknownOriginAndOtherJobsAreRespected) {
  EXPECT_THAT(message("flock run/.lock env " + train("--overwrite")),
              HasSubstr("another job is writing"));
  succeed("rm run/config.toml");
  EXPECT_THAT(message(train()), HasSubstr("summary.json exists"));
  succeed("cp a*.h5 run/result.h5");
  EXPECT_THAT(message(train("--overwrite --test run/result.h5")), HasSubstr("also an input"));
  write_file(folder / "run/config.toml", "steps = 3  # mine");
  EXPECT_THAT(message(train("--overwrite --config run/config.toml")), HasSubstr("would be lost"));
}

TEST_F(RunFolder, APresetChoosesAgainForAnotherMethod) {
  const auto config = [&](const std::string& options, const std::string& out) {
    succeed("dunlin-dsgd train " + options + " --out " + out);
    return read_file(folder / out / "config.toml");
  };
  const std::string paper = "--data a*.h5 --preset paper --model linear --no-augment --steps 2";
  EXPECT_THAT(config(paper, "paper"), HasSubstr("step-size = 0.2\n"));
  EXPECT_THAT(config("--config paper/config.toml", "copy"), HasSubstr("step-size = 0.2\n"));
  EXPECT_THAT(
      config("--config copy/config.toml --method dsignsgd", "sign"),
      AllOf(HasSubstr("step-size = 0.0001\n"), HasSubstr("\"linear\""), HasSubstr("steps = 2\n")));
  config(paper + " --step-size 0.2", "given");
  EXPECT_THAT(config("--config given/config.toml --method dsignsgd", "kept"),
              HasSubstr("step-size = 0.2\n"));
}

TEST_F(RunFolder, ARunThatChoseItsLengthReportsAHundredTimesAlsoWhenResumed) {
  const std::string command = "dunlin-dsgd train --data a*.h5 --hidden 4 --out small";
  succeed(command);
  EXPECT_EQ(succeed("wc -l <small/metrics.csv"), "101\n");
  succeed("rm small/summary.json && " + command);
  EXPECT_EQ(succeed("wc -l <small/metrics.csv"), "101\n");
  succeed(command + " --epochs 300 --overwrite");
  EXPECT_EQ(succeed("wc -l <small/metrics.csv"), "301\n");
}

TEST_F(RunFolder, WarningsOutlastProgressNone) {
  EXPECT_THAT(succeed(train("--overwrite --init zeros --progress none 2>&1 >/dev/null")),
              HasSubstr("--init zeros"));
}

}  // namespace
}  // namespace dunlin::test
