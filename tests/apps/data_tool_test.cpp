#include "support/commands.hpp"

namespace dunlin::test {
namespace {

using DataTool = CommandTest;

TEST_F(DataTool, ShardsHoldEveryRowOnceInItsType) {
  Numbers rows(1000);
  std::iota(rows.begin(), rows.end(), 0);
  write_data(folder / "data.h5", {1000, 1}, rows, rows, H5T_STD_U16LE);
  succeed("dunlin-data shard data.h5 --shards 300 --split iid --out shards/");
  Numbers all;
  for (const Path& shard : list_folder(folder / "shards")) {
    const Numbers x = read_numbers(shard, "x");
    EXPECT_EQ(x, read_numbers(shard, "y"));
    EXPECT_TRUE(x.size() == 3 || x.size() == 4);
    all.insert(all.end(), x.begin(), x.end());
  }
  EXPECT_NE(all, rows);
  std::sort(all.begin(), all.end());
  EXPECT_EQ(all, rows);
  EXPECT_THAT(
      succeed("dunlin-data info shards"),
      AllOf(HasSubstr("shard-299.h5: 3 samples of 1, uint16"), HasSubstr("1000 in 300 shards")));
}

TEST_F(DataTool, NothingIsReplacedUnlessAsked) {
  write_table("data.h5", 20);
  EXPECT_THAT(message("dunlin-data synth --out data.h5"), HasSubstr("data.h5 exists"));
  succeed("dunlin-data shard data.h5 --shards 4 --out shards");
  EXPECT_THAT(message("dunlin-data shard data.h5 --shards 2 --out shards"), HasSubstr("exists"));
  succeed(
      "dunlin-data shard data.h5 --shards 2 --out shards --overwrite && touch shards/notes.txt");
  EXPECT_THAT(message("dunlin-data shard data.h5 --out shards --overwrite"),
              HasSubstr("notes.txt would be lost"));
  EXPECT_EQ(succeed("ls shards"), "notes.txt\nshard-000.h5\nshard-001.h5\n");
  EXPECT_THAT(message("dunlin-data shard data.h5 --shards 21 --out more"),
              HasSubstr("between 1 and 20"));
}

TEST_F(DataTool, SyntheticSamplesAreSparseInTheirDictionary) {
  succeed("dunlin-data synth --dimension 8 --samples 2e3 --sparsity 0.25 --out y.h5");
  const Numbers x = read_numbers(folder / "y.h5", "x");
  const Numbers atoms = read_numbers(folder / "y.h5", "dictionary");
  double used = 0;
  for (std::size_t i = 0; i < x.size(); ++i) {
    const double* atom = &atoms[i % 8 * 8];
    used += std::abs(std::inner_product(atom, atom + 8, &x[i / 8 * 8], 0.0)) > 1e-12 ? 1 : 0;
  }
  EXPECT_NEAR(used / 16'000, 0.25, 0.015);
}

TEST_F(DataTool, InfoCountsClassesAndFlaws) {
  write_data(folder / "data.h5", {3, 1, 2}, {0, 1, 2, NAN, 4, 7.5}, {5, -1, 5});
  EXPECT_EQ(succeed("dunlin-data info data.h5"),
            "data.h5: 3 samples of 1x2x1, float64\n"
            "values      from 0 to 7.5, and 1 NaN or infinite\n"
            "targets     from -1 to 5\n"
            "classes     2\n"
            "        -1          1\n"
            "         5          2\n");
}

TEST_F(DataTool, HelpShowsAnExample) {
  EXPECT_THAT(succeed("dunlin-data --help"), HasSubstr("synth"));
  EXPECT_THAT(succeed("dunlin-data shard --help"),
              AllOf(HasSubstr("Example"), HasSubstr("--shards")));
  EXPECT_THAT(message("dunlin-data"), HasSubstr("import, shard, synth, patches, info"));
}

TEST_F(DataTool, TooLargeAPartNamesTheRanksThatItNeeds) {
#ifdef __SANITIZE_ADDRESS__
  GTEST_SKIP() << "the sanitizer needs all the address space";
#endif
  hdf5::Writer file(folder / "large.h5");
  file.create("x", H5T_NATIVE_DOUBLE, {10'000'000, 50})
      .write({0, 1}, H5T_NATIVE_DOUBLE, Numbers(50).data());
  file.commit();
  const std::string text =
      message("ulimit -v 1500000; " + mpirun(2) + "dunlin-dmsp learn --data large.h5 --out run");
  EXPECT_THAT(text, testing::ContainsRegex("2.00 GB of memory on a rank.* at least [4-9] ranks"));
  EXPECT_FALSE(exists("run"));
}

}  // namespace
}  // namespace dunlin::test
