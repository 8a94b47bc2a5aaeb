#include "support/commands.hpp"

#include <fmt/format.h>

namespace dunlin::test {
namespace {

class Faults : public CommandTest {
 protected:
  void SetUp() override { write_table("data.h5", 600); }

  static std::string train(const std::string& more, int ranks = 3) {
    return mpirun(ranks) + "dunlin-dsgd train --data data.h5 --method dsgd-m --batch 8 " + more;
  }

  /// Starts a long run, and sends the signal to its last rank once it has written a row.
  static std::string signalled(const std::string& signal) {
    return fmt::format(
        "{} & until [ -s run/metrics.csv ]; do sleep 0.02; done; "
        "pkill -{} -n -f \"^dunlin-dsgd.*$PWD\"; wait $!",
        train("--hidden 8 --steps 2000000 --out $PWD/run"), signal);
  }
};

TEST_F(Faults, ASignalToOneRankStopsAllWithACheckpoint) {
  for (const char* signal : {"USR1", "TERM"}) {
    succeed("rm -rf run");
    EXPECT_THAT(message(signalled(signal), 75), HasSubstr("with a checkpoint"));
    EXPECT_EQ(succeed("ls run/checkpoints/*"), "agent-0.h5\nagent-1.h5\nagent-2.h5\n");
  }
}

TEST_F(Faults, JobsThatRunOutOfTimeAddUpToTheWholeRun) {
  succeed(train("--steps 60 --out alone"));
  const std::string again = "--steps 60 --out run ";
  message(train(again + "--time-limit 0.001"), 75);
  EXPECT_THAT(message(train(again + "--seed 1")), HasSubstr("seed is 0 there and 1 here"));
  message(train(again + "--time-limit 0:0.001 --checkpoint-every 30 --overwrite"), 75);
  // As if a job had written more rows, and was killed in the middle of one.
  succeed("(cat alone/metrics.csv; printf 9,9) >run/metrics.csv");
  EXPECT_THAT(succeed(train(again + "--time-limit 1-00:00")),
              HasSubstr("Resuming from the checkpoint of step 4."));
  EXPECT_EQ(read_file(folder / "run/result.h5"), read_file(folder / "alone/result.h5"));
  EXPECT_EQ(succeed("cut -d, -f 1,2,4- run/metrics.csv"),
            succeed("cut -d, -f 1,2,4- alone/metrics.csv"));
  EXPECT_EQ(succeed("ls run"), "config.toml\nmetrics.csv\nresult.h5\nsummary.json\n");
}

TEST_F(Faults, OverwritingAnotherRunDropsItsCheckpoints) {
  message(train("--steps 60 --out run --time-limit 0.001s"), 75);
  EXPECT_THAT(succeed(train("--steps 50 --out run --overwrite")), testing::Not(HasSubstr("Resum")));
}

TEST_F(Faults, ACorruptedCheckpointIsReportedInAnyStyle) {
  const std::string command = train("--steps 60 --out run --progress none ");
  message(command + "--time-limit 0.001", 75);
  message(command + "--time-limit 0.001", 75);
  succeed("truncate -s 1000 run/checkpoints/step-4/agent-1.h5");
  EXPECT_THAT(succeed(command), AllOf(HasSubstr("step-4/agent-1.h5 is truncated or corrupted"),
                                      HasSubstr("Falling back to the checkpoint of step 2.")));
}

TEST_F(Faults, AFullDiskLeavesTheLastCheckpoint) {
  if (shell("unshare -rm mount -t tmpfs none /mnt").status != 0) GTEST_SKIP() << "no namespaces";
  const std::string command = train("--steps 20 --checkpoint-every 3 --out disk/run");
  write_file(folder / "full.sh", "mkdir disk; mount -t tmpfs -o size=2500k none disk\n" + command +
                                     "\nstatus=$?; cp -r disk/run .; exit $status");
  EXPECT_THAT(message("unshare -rm sh full.sh", 1), HasSubstr("No space left on device"));
  EXPECT_EQ(succeed("ls -A run/checkpoints"), "step-3\n");
  EXPECT_THAT(succeed(train("--steps 20 --out run")), HasSubstr("the checkpoint of step 3."));
}

TEST_F(Faults, AFolderThatCannotBeWritten) {
  EXPECT_THAT(message(train("--out data.h5/run")), HasSubstr("cannot write to the folder"));
  EXPECT_THAT(message(train("--out /proc/self")), HasSubstr("cannot write to the folder"));
}

TEST_F(Faults, AFailedAllocationOnOneRank) {
#ifdef __SANITIZE_ADDRESS__
  GTEST_SKIP() << "the sanitizer needs all the address space";
#endif
  write_file(folder / "tight.sh",
             "[ ${PMIX_RANK:-$PMI_RANK} = 1 ] && ulimit -v 1000000; exec \"$@\"");
  EXPECT_THAT(
      message(
          mpirun(2) + "sh tight.sh dunlin-dsgd train --data data.h5 --hidden 12000,12000 --out run",
          1),
      HasSubstr("out of memory"));
  EXPECT_FALSE(exists("run"));
}

TEST_F(Faults, NoLimitOnMemoryMakesTheLibrariesHang) {
#ifdef __SANITIZE_ADDRESS__
  GTEST_SKIP() << "the sanitizer needs all the address space";
#endif
  write_file(folder / "tight.sh", "ulimit -v $1; shift; exec \"$@\"");
  for (int megabytes = 400; megabytes <= 800; megabytes += 80) {
    for (const char* command : {"dunlin-dmsp learn --iterations 2",
                                "dunlin-dsgd train --steps 2 --precision f64 --threads 2"}) {
      const Outcome outcome =
          shell(fmt::format("OPENBLAS_NUM_THREADS=1 {} sh tight.sh {}000 timeout -s KILL 30 {} "
                            "--data data.h5 --overwrite",
                            mpirun(1), megabytes, command));
      EXPECT_THAT(outcome.status, testing::AnyOf(0, 1)) << megabytes << outcome.output;
    }
  }
}

TEST_F(Faults, TasksThatEachSeeAJobOfOneRankAreRefused) {
  const std::string task = "SLURM_NTASKS=2 dunlin-dsgd train --data data.h5 --out run";
  EXPECT_THAT(message("SLURM_PROCID=1 " + task + " & SLURM_PROCID=0 " + task + "; wait $!"),
              AllOf(HasSubstr("SLURM has 2 tasks"), HasSubstr("PMI")));
  EXPECT_FALSE(exists("run"));
  succeed("SLURM_NTASKS=8 SLURM_PROCID=0 " + train("--steps 1", 1));
}

TEST_F(Faults, BadLimitsChangeNothing) {
  for (const char* option :
       {"--time-limit soon", "--time-limit 1:2:3:4", "--time-limit -5", "--checkpoint-every 0"}) {
    EXPECT_THAT(message(train(std::string("--out run ") + option, 1)),
                HasSubstr(std::string(option, 12)));
  }
  EXPECT_FALSE(exists("run"));
}

}  // namespace
}  // namespace dunlin::test
