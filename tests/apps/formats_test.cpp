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

TEST_F(Formats, LearningOfVersion1) { expect_resumed("dunlin-dmsp learn", "learn", "dictionary"); }

}  // namespace
}  // namespace dunlin::test
