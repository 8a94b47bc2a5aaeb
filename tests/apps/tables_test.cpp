#include "support/commands.hpp"

namespace dunlin::test {
namespace {

class Tables : public CommandTest {
 protected:
  /// 60 rows, of which the colour decides the class.
  static std::string flowers(const std::vector<std::string>& colours) {
    std::string text = "size,colour,kind\n";
    for (std::size_t i = 0; i < 60; ++i) {
      const std::string& colour = colours[i % colours.size()];
      text += std::to_string(i) + "," + colour + (colour == "red" ? ",rose\n" : ",iris\n");
    }
    return text;
  }

  void import(const std::string& name, const std::string& text, const std::string& options = "") {
    write_file(folder / (name + ".csv"), text);
    succeed("dunlin-data import " + name + ".csv --overwrite --out " + name + ".h5 " + options);
  }

  const std::string train = "dunlin-dsgd train --model linear --steps 50 --out run ";
};

TEST_F(Tables, PackedFilesAndPipesGiveTheSameAndDamagedOnesAreRefused) {
  write_file(folder / "t", "a,b,c\n1,2,3\n4,5,6\n");
  succeed("gzip -k t && head -c -6 t.gz >short.gz");
  for (const char* command : {"dunlin-data import t.gz", "cat t | dunlin-data import /dev/stdin"}) {
    EXPECT_THAT(succeed(command + std::string(" --ignore a --overwrite --out t.h5")),
                HasSubstr("the label is 'c'"));
    EXPECT_THAT(read_numbers(folder / "t.h5", "x"), ElementsAre(2, 5));
  }
  EXPECT_THAT(message("dunlin-data import short.gz --out s.h5"), HasSubstr("truncated"));
  EXPECT_THAT(message("dunlin-data import t --ignore a --ignore b --out s.h5"),
              HasSubstr("no column of features"));
  EXPECT_EQ(succeed("find . -name '*.part'"), "");
}

TEST_F(Tables, ATestSetTakesItsShareOfEachClassAndTheSameColumns) {
  import("all", flowers({"red", "blue", "white"}), "--test-fraction 0.25 --test-out test.h5");
  const Numbers labels = read_numbers(folder / "test.h5", "y");
  EXPECT_EQ(labels.size(), 15);
  EXPECT_EQ(std::count(labels.begin(), labels.end(), 1), 5);
  Numbers sizes;
  for (const char* file : {"all.h5", "test.h5"}) {
    const Numbers x = read_numbers(folder / file, "x");
    const Numbers y = read_numbers(folder / file, "y");
    for (std::size_t i = 0; i < y.size(); ++i) {
      sizes.push_back(x.at(4 * i));
      EXPECT_EQ(y[i], static_cast<int>(sizes.back()) % 3 == 0);
    }
  }
  std::sort(sizes.begin(), sizes.end());
  for (std::size_t i = 0; i < 60; ++i) EXPECT_EQ(sizes.at(i), i);
  succeed(train + "--data all.h5 --test test.h5");
  EXPECT_EQ(summary("test_accuracy"), 1);
  EXPECT_THAT(message("dunlin-data import all.csv --out a.h5 --test-out ./a.h5"),
              HasSubstr("the same file"));
}

TEST_F(Tables, SeparateImportsNeverMismatchSilently) {
  import("train", flowers({"red", "blue"}));
  import("test", flowers({"red", "white"}));
  EXPECT_THAT(message(train + "--data train.h5 --test test.h5"),
              AllOf(HasSubstr("'colour=red'"), HasSubstr("--like train.h5")));
  succeed("mkdir both && cp train.h5 both/shard-0.h5 && cp test.h5 both/shard-1.h5");
  EXPECT_THAT(message(mpirun(2) + train + "--data both"), HasSubstr("--like"));
  import("test", "Kind,Colour,Size\nrose,RED,3\niris,blue,4\n", "--like train.h5");
  succeed(train + "--data train.h5 --test test.h5");
  EXPECT_EQ(summary("test_accuracy"), 1);
}

}  // namespace
}  // namespace dunlin::test
