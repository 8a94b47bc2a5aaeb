#include "support/commands.hpp"

namespace dunlin::test {
namespace {

class BadInput : public CommandTest {
 protected:
  void SetUp() override {
    for (const char* name :
         {"good.h5", "shards/shard-0.h5", "shards/shard-1.h5", "shards/shard-2.h5"}) {
      write_table(name, 40);
    }
  }

  /// Both solvers must refuse it alike, and leave nothing behind.
  std::string refusal(const std::string& data) const {
    std::string text = message(mpirun(3) + "dunlin-dsgd train --out run --data " + data);
    const std::string other = message(mpirun(3) + "dunlin-dmsp learn --out run --data " + data);
    EXPECT_EQ(other.substr(other.find(':')), text.substr(text.find(':')));
    EXPECT_FALSE(exists("run"));
    return text;
  }

  std::string train(const std::string& options, int status = 2) const {
    return message(mpirun(2) + "dunlin-dsgd train --out run --data good.h5 " + options, status);
  }
};

TEST_F(BadInput, AMissingFile) {
  EXPECT_THAT(refusal("gone.h5"), HasSubstr("gone.h5: No such file"));
}

TEST_F(BadInput, ATruncatedShard) {
  succeed("truncate -s -100 shards/shard-1.h5");
  EXPECT_THAT(refusal("shards"), AllOf(HasSubstr("shard-1.h5"), HasSubstr("truncated")));
}

TEST_F(BadInput, AFileOfAnotherFormat) {
  write_file(folder / "table.csv", "a,b\n1,2\n");
  EXPECT_THAT(refusal("table.csv"), HasSubstr("table.csv: it is not an HDF5 file"));
}

TEST_F(BadInput, AMissingDataset) {
  EXPECT_THAT(
      refusal("good.h5 --x images"),
      testing::ContainsRegex("good.h5 has no dataset /images; it holds /x .[0-9]+, 4., /y"));
}

TEST_F(BadInput, ANaNInOneShard) {
  write_data(folder / "shards/shard-2.h5", {2, 4}, {1, 2, 3, 4, 5, NAN, 7, 8}, {1, -1});
  EXPECT_THAT(refusal("shards"), HasSubstr("shard-2.h5 has a NaN in row 1"));
}

TEST_F(BadInput, ShardsOfDifferentWidths) {
  write_table("shards/shard-2.h5", 40, 5);
  EXPECT_THAT(refusal("shards"),
              AllOf(HasSubstr("shard-2.h5 has samples of size 5"), HasSubstr("size 4")));
}

TEST_F(BadInput, ATestSetThatDoesNotFit) {
  write_table("wide.h5", 40, 5);
  write_data(folder / "short.h5", {2, 4}, Numbers(8), {1});
  write_data(folder / "other.h5", {1, 4}, Numbers(4), {7});
  EXPECT_THAT(train("--test other.h5"), HasSubstr("none of the labels of other.h5"));
  EXPECT_THAT(train("--test wide.h5"), HasSubstr("wide.h5 has samples of size 5"));
  EXPECT_THAT(train("--test short.h5"), HasSubstr("2 samples need one label"));
}

TEST_F(BadInput, Options) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"--colour blue", "--colour"},
      {"--method sgd", "choose from dsgd"},
      {"--batch 0", "--batch"},
      {"--steps -3", "--steps"},
      {"--step-size nan", "--step-size"},
      {"--steps 1 --epochs 1", "not both"},
      {"--model cnn", "needs images"},
      {"--augment", "needs images"},
      {"--config good.h5", "good.h5, line"}};
  for (const auto& [options, cause] : cases) EXPECT_THAT(train(options), HasSubstr(cause));
  EXPECT_FALSE(exists("run"));
}

TEST_F(BadInput, ARunThatCannotFitIsRefusedWithTheEstimate) {
  write_data(folder / "large.h5", {2, 2000, 2000}, Numbers(8'000'000), {0, 1}, H5T_NATIVE_UINT8);
  succeed("mkdir many && for i in $(seq 40); do ln -s ../large.h5 many/shard-$i.h5; done");
  EXPECT_THAT(
      message(mpirun(1) +
              "dunlin-dsgd train --data many --model resnet50 --step-size 1 --no-standardize"),
      testing::ContainsRegex("needs about [0-9.]+ GB of memory"));
}

TEST_F(BadInput, DivergenceNamesTheStepAndTheAgent) {
  for (const std::string method : {"dsgd --step-size 50", "dsignsgd --step-size 1e30"}) {
    EXPECT_THAT(train("--overwrite --loss squared --method " + method, 3),
                testing::ContainsRegex("diverged at step [0-9]+ on agent [01].*needs --overwrite"));
    EXPECT_FALSE(exists("run/summary.json"));
  }
}

TEST_F(BadInput, AFullDiskLeavesNoPartOfAFile) {
  EXPECT_THAT(message("ulimit -f 64; dunlin-data synth --out big.h5", 1),
              HasSubstr("cannot write big.h5: File too large"));
  EXPECT_EQ(succeed("ls -A | grep -c big || true"), "0\n");
}

}  // namespace
}  // namespace dunlin::test
