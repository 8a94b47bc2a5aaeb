#include "support/commands.hpp"

namespace dunlin::test {
namespace {

using StartFrom = CommandTest;

TEST_F(StartFrom, AModelKeepsItsScalingAndClassesOnOtherDataAndRanks) {
  write_table("data.h5", 600);
  write_data(folder / "few.h5", {3, 4}, {9, 1, 0, 0, 8, 2, 0, 0, 7, 3, 0, 0}, {1, 1, 1});
  write_data(folder / "new.h5", {1, 4}, {9, 1, 0, 0}, {5});
  const std::string train = "dunlin-dsgd train --hidden 8 --test data.h5 ";
  succeed(mpirun(2) + train + "--data data.h5 --steps 300 --out first");
  const std::string next = mpirun(3) + train + "--start-from first --steps 1 --step-size 1e-12 ";
  succeed(next + "--data few.h5 --out run");
  EXPECT_GT(summary("test_accuracy"), 0.95);
  EXPECT_EQ(summary("test_accuracy"), summary("test_accuracy", "first"));
  for (const char* name : {"parameters", "input_mean", "classes"}) {
    EXPECT_LT(relative_error(read_numbers(folder / "run/result.h5", name),
                             read_numbers(folder / "first/result.h5", name)),
              1e-7);
  }

  EXPECT_THAT(message(next + "--data new.h5"), HasSubstr("new.h5 has a label"));
  EXPECT_THAT(message(next + "--data few.h5 --model linear"), HasSubstr("has 58 parameters"));
  EXPECT_THAT(message(next + "--data few.h5 --loss squared"), HasSubstr("classification"));
  EXPECT_THAT(message(next + "--data few.h5 --out first --overwrite"), HasSubstr("also an input"));
  EXPECT_THAT(message(next + "--data few.h5 --start-from ."), HasSubstr("needs a finished run"));
  EXPECT_THAT(message(next + "--data few.h5 --start-from run --out first"),
              HasSubstr("another run"));
}

TEST_F(StartFrom, ADictionaryIsAlreadyConverged) {
  succeed("dunlin-data synth --dimension 16 --samples 12000 --condition 10 --out y.h5");
  succeed(mpirun(2) + "dunlin-dmsp learn --refine 0 --data y.h5 --out first");
  succeed(mpirun(1) + "dunlin-dmsp learn --refine 0 --data y.h5 --start-from first --out run");
  EXPECT_LE(summary("iterations"), 2);
  EXPECT_LT(relative_error(read_numbers(folder / "run/result.h5", "dictionary"),
                           read_numbers(folder / "first/result.h5", "dictionary")),
            1e-3);
}

}  // namespace
}  // namespace dunlin::test
