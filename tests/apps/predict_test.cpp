#include "io/png_writer.hpp"
#include "support/commands.hpp"

#include <fmt/format.h>

#include <sstream>

namespace dunlin::test {
namespace {

class Predict : public CommandTest {
 protected:
  /// The lines of the output.
  std::vector<std::string> predicted(const std::string& data, int ranks = 1) {
    log = succeed(mpirun(ranks) + predict + data + " --overwrite");
    std::vector<std::string> lines;
    std::istringstream text(read_file(folder / "out.csv"));
    for (std::string line; std::getline(text, line);) lines.push_back(line);
    return lines;
  }

  void train_on(const std::string& name, const std::string& text, const std::string& options = "") {
    write_file(folder / name, text);
    succeed("dunlin-data import " + name + " --out data.h5");
    succeed("dunlin-dsgd train --data data.h5 --model linear --progress none --out run " + options);
  }

  const std::string predict = "dunlin-dsgd predict --run run --output out.csv --data ";
  std::string log;
};

TEST_F(Predict, AnyNumberOfRanksWritesTheSameRowsInTheSourcesOrder) {
  write_table("data.h5", 500);
  write_table("new.h5", 30'000, 4, 1);
  succeed("dunlin-dsgd train --data data.h5 --test new.h5 --hidden 16 --epochs 40 --out run");
  const auto lines = predicted("new.h5 --scores");
  EXPECT_THAT(log, HasSubstr(fmt::format("30000 predictions  test_accuracy {:.6g}",
                                         summary("test_accuracy"))));
  ASSERT_EQ(lines.size(), 30'001);
  EXPECT_EQ(lines[0], "prediction,probability_-1,probability_1");
  const Numbers x = read_numbers(folder / "new.h5", "x");
  for (std::size_t i = 0; i < 30'000; ++i) {
    const double margin = x[4 * i] - x[4 * i + 1];
    if (std::abs(margin) < 1) continue;
    ASSERT_THAT(lines[i + 1], testing::StartsWith(margin > 0 ? "1," : "-1,")) << i;
    ASSERT_NEAR(std::stod(lines[i + 1].substr(lines[i + 1].rfind(',') + 1)), margin > 0, 0.5);
  }
  for (const int ranks : {2, 3, 4, 7})
    EXPECT_TRUE(predicted("new.h5 --scores", ranks) == lines) << ranks;
}

TEST_F(Predict, ATableIsEncodedAsTheTrainingDataWas) {
  std::string table = "area,town,price\n";
  for (int i = 0; i < 40; ++i) {
    const int area = 50 + i * 7 % 40;
    table +=
        fmt::format("{},{},{}\n", area, i % 2 == 0 ? "Ely" : "York", 1000 * area + i % 2 * 5000);
  }
  train_on("train.csv", table, "--loss squared");
  write_file(folder / "new.csv", "town;price;area\nYork;;10,5\nYork;25010;20\nYork;;\nYork;;40\n");
  EXPECT_THAT(message(predict + "new.csv"),
              AllOf(HasSubstr("line 4"), testing::Not(HasSubstr("drop"))));
  EXPECT_THAT(message(predict + "new.csv --missing drop"), HasSubstr("cannot be drop"));
  EXPECT_FALSE(exists("out.csv"));

  const auto lines = predicted("new.csv --missing mean", 2);
  Numbers values;
  for (const std::string& line : std::span(lines).subspan(1)) values.push_back(std::stod(line));
  EXPECT_THAT(values, Pointwise(DoubleNear(1), Numbers{15'500, 25'000, 74'500, 45'000}));
  EXPECT_NEAR(std::stod(log.substr(log.find("test_rmse") + 9)), 10, 1);
  EXPECT_EQ(succeed("ls -A | grep -c part || true"), "0\n");
}

TEST_F(Predict, LabelsStayText) {
  const std::vector<std::string> cells{"=1+1", "-1", "\"a,\"\"b\"\"\"", "@x", "-2+3", "+", "é"};
  std::string table = "a,b,kind\n";
  for (std::size_t i = 0; i < 3 * cells.size(); ++i) {
    const auto angle = static_cast<double>(i % cells.size()) * 0.9;
    table += fmt::format("{},{},{}\n", std::cos(angle), std::sin(angle), cells[i % cells.size()]);
  }
  train_on("train.csv", table);
  auto lines = predicted("train.csv");
  lines.resize(8);
  EXPECT_THAT(lines, ElementsAre("prediction", "'=1+1", "-1", cells[2], "'@x", "'-2+3", "+", "é"));
  write_file(folder / "new.csv", "a,b,kind\n1,0,=1+1\n1,0,unseen\n1,0,\n");
  EXPECT_EQ(predicted("new.csv").size(), 4);
  EXPECT_THAT(log, HasSubstr("test_accuracy 0.5\n"));
}

TEST_F(Predict, ClassesThatAreNamedByNumbersMatchThoseNumbers) {
  write_file(folder / "t.csv", "a,grade\n-2,3\n-1,3\n1,5\n2,5\n");
  succeed("dunlin-data import t.csv --out plain.h5");
  succeed("dunlin-data import t.csv --categorical grade --out named.h5");
  write_data(folder / "bare.h5", {4, 1}, {-2, -1, 1, 2}, {3, 3, 5, 0});
  write_data(folder / "array.h5", {4, 1}, {-2, -1, 1, 2}, {3, 3, 5, 5});
  const std::string train = "dunlin-dsgd train --model linear --steps 50 --out run --overwrite ";
  succeed(train + "--data named.h5 --test bare.h5");
  EXPECT_EQ(summary("test_accuracy"), 0.75);
  EXPECT_THAT(predicted("bare.h5"), ElementsAre("prediction", "3", "3", "5", "5"));
  EXPECT_THAT(log, HasSubstr("test_accuracy 0.75\n"));
  succeed(train + "--data array.h5 --test named.h5");
  EXPECT_EQ(summary("test_accuracy"), 1);
}

TEST_F(Predict, ARegressionTakesTwoCategoriesAtMostAndGivesNumbers) {
  train_on("two.csv", "a,kind\n0,no\n0,no\n4,yes\n4,yes\n", "--loss squared");
  write_file(folder / "new.csv", "a\n3\n");
  EXPECT_NEAR(std::stod(predicted("new.csv").at(1)), 0.75, 1e-3);
  write_file(folder / "three.csv", "a,risk\n1,low\n2,medium\n3,high\n");
  succeed("dunlin-data import three.csv --out three.h5");
  EXPECT_THAT(message("dunlin-dsgd train --data three.h5 --loss absolute --out other"),
              HasSubstr("'risk', has the categories 'high', 'low', 'medium'"));
}

TEST_F(Predict, ItReadsTheDatasetsThatTheRunNamed) {
  hdf5::Writer file(folder / "data.h5");
  file.write_list("x", Numbers{2, 1, -1, -2});
  file.write_list("y", Numbers{0, 0, 0, 1});
  file.write_list("pca", Numbers{-2, -1, 1, 2});
  file.write_list("kind", Numbers{7, 7, 8, 8});
  file.commit();
  succeed("dunlin-dsgd train --data data.h5 --x pca --y kind --model linear --steps 50 --out run");
  EXPECT_THAT(predicted("data.h5"), ElementsAre("prediction", "7", "7", "8", "8"));
  EXPECT_THAT(log, HasSubstr("test_accuracy 1\n"));
  EXPECT_THAT(predicted("data.h5 --x x"), ElementsAre("prediction", "8", "8", "7", "7"));
}

TEST_F(Predict, AnArrayIsFilledWithTheTrainingTablesMeans) {
  train_on("train.csv", "a,b,sum\n1,10,11\n2,40,42\n4,20,24\n5,30,35\n", "--loss squared");
  write_data(folder / "new.h5", {2, 2}, {NAN, 20, 100, NAN}, {});
  const auto lines = predicted("new.h5 --missing mean");
  EXPECT_NEAR(std::stod(lines.at(1)), 23, 0.01);
  EXPECT_NEAR(std::stod(lines.at(2)), 125, 0.01);
  write_data(folder / "columns.h5", {2, 3}, {1, 2, 3, 4, 5, 6}, {});
  EXPECT_THAT(message(predict + "columns.h5 --overwrite"), HasSubstr("--transpose"));
}

TEST_F(Predict, OtherSpellingsMatchAndOtherUnitsAreRefused) {
  write_file(folder / "t.csv", "mass,zone,big\n1 kg,1,no\n2 kg,1,no\n1 kg,2,yes\n2 kg,2,yes\n");
  write_file(folder / "new.csv", "mass,zone,big\n1,1.0,No\n2,2.0,YES\n");
  succeed("dunlin-data import t.csv --categorical zone --out data.h5");
  succeed("dunlin-data import new.csv --categorical zone --out test.h5");
  succeed("dunlin-dsgd train --data data.h5 --test test.h5 --model linear --steps 50 --out run");
  EXPECT_EQ(summary("test_accuracy"), 1);
  EXPECT_THAT(predicted("new.csv"), ElementsAre("prediction", "no", "yes"));
  write_file(folder / "new.csv", "mass,zone\n900 g,1\n800 g,2\n");
  EXPECT_THAT(message(predict + "new.csv --overwrite"),
              HasSubstr("in 'g', and the training data's were in 'kg'"));
}

TEST_F(Predict, SparseSamplesMayMentionFewerFeatures) {
  train_on("train.txt", "+1 1:1 90000:1\n-1 2:1\n+1 1:2\n-1 2:2 7:1\n", "--loss hinge --steps 50");
  write_file(folder / "new.txt", "-1 2:2\n-1 1:2\n");
  EXPECT_THAT(predicted("new.txt", 2), ElementsAre("prediction", "-1", "1"));
  EXPECT_THAT(log, HasSubstr("test_accuracy 0.5\n"));
}

TEST_F(Predict, ItReplacesNothingUnaskedAndNamesWhatIsWrong) {
  write_table("data.h5", 50);
  write_table("wide.h5", 50, 5);
  write_data(folder / "nan.h5", {2, 4}, {0, 0, 0, 0, 0, NAN, 0, 0}, {});
  succeed("dunlin-dsgd train --data data.h5 --hidden 4 --steps 2 --out run");
  write_file(folder / "out.csv", "mine");
  EXPECT_THAT(message(predict + "data.h5"), HasSubstr("--overwrite"));
  EXPECT_THAT(message(mpirun(3) + predict + "wide.h5 --overwrite"),
              HasSubstr("size 5, but the model takes"));
  EXPECT_THAT(message(predict + "nan.h5 --overwrite"), HasSubstr("row 1"));
  EXPECT_THAT(message(predict + "data.h5 --output data.h5 --overwrite"),
              HasSubstr("also an input"));
  EXPECT_THAT(message(predict + "data.h5 --run ."), HasSubstr("needs a finished run"));
  EXPECT_EQ(read_file(folder / "out.csv"), "mine");
}

TEST_F(Predict, AReleasedRunGivesWhatItsParametersDo) {
  succeed("cp -r '" DUNLIN_ROOT "/tests/fixtures/1/.' . && mv train run");
  const auto stored = [&](const char* name) {
    return read_numbers(folder / "run/result.h5", name);
  };
  const Numbers p = stored("parameters");
  const Numbers classes = stored("classes");
  const Numbers x = read_numbers(folder / "images.h5", "x");
  const double mean = stored("input_mean")[0];
  const double deviation = stored("input_deviation")[0];
  const auto lines = predicted("images.h5");
  ASSERT_EQ(lines.size(), 1 + x.size() / 64);
  for (std::size_t i = 0; i < x.size() / 64; ++i) {
    Numbers z(p.end() - std::ssize(classes), p.end());
    for (std::size_t h = 0; h < 3; ++h) {
      double sum = p[192 + h];
      for (std::size_t j = 0; j < 64; ++j)
        sum += p[64 * h + j] * (x[64 * i + j] - mean) / deviation;
      for (std::size_t c = 0; c < z.size(); ++c) z[c] += p[195 + 3 * c + h] * std::max(sum, 0.0);
    }
    EXPECT_EQ(std::stod(lines[i + 1]), classes[std::ranges::max_element(z) - z.begin()]);
  }
}

TEST_F(Predict, TheResultNamesEachLayersTensors) {
  Random random = seeded(0);
  write_data(folder / "images.h5", {4, 8, 8, 3}, normals(768, random), {0, 1, 0, 1});
  succeed("dunlin-dsgd train --data images.h5 --model resnet20 --steps 1 --out run");
  const hdf5::Reader file(folder / "run/result.h5");
  EXPECT_THAT(file.open("layers/000_convolution/weight").dimensions(), ElementsAre(16, 3, 3, 3));
  Numbers parameters;
  Numbers statistics;
  for (int index = 0; index < 43; ++index) {
    const char* kind = index == 42 ? "dense" : index % 2 == 0 ? "convolution" : "batch_norm";
    for (const std::string tensor : {"weight", "bias", "running_mean", "running_var"}) {
      const std::string name = fmt::format("layers/{:03}_{}/{}", index, kind, tensor);
      if (!file.has(name)) continue;
      std::ranges::copy(
          file.open(name).read_all<double>(),
          std::back_inserter(tensor.starts_with("running") ? statistics : parameters));
    }
  }
  EXPECT_TRUE(parameters == file.open("parameters").read_all<double>());
  EXPECT_TRUE(statistics == file.open("batch_norm_statistics").read_all<double>());
  EXPECT_LT(std::filesystem::file_size(folder / "run/result.h5"), 5 * parameters.size());
  EXPECT_THAT(read_file(DUNLIN_ROOT "/docs/prediction.md"),
              HasSubstr(read_file(DUNLIN_ROOT "/tests/bench/load_dunlin.py")));
}

TEST_F(Predict, ImagesCanBeTracedToTheirFiles) {
  succeed("mkdir -p =set/dark =set/light");
  write_png(folder / "=set/dark/a,b.png", {{1, 2, 1}, false, {0, 10}});
  write_png(folder / "=set/light/c.png", {{1, 2, 1}, false, {250, 240}});
  succeed("dunlin-data import =set --out data.h5");
  succeed("dunlin-dsgd train --data data.h5 --model linear --steps 50 --out run");
  EXPECT_THAT(predicted("=set"), ElementsAre("prediction", "dark", "light"));
  EXPECT_THAT(
      predicted("=set --files", 2),
      ElementsAre("prediction,file", "dark,\"'=set/dark/a,b.png\"", "light,'=set/light/c.png"));
  EXPECT_THAT(message(predict + "data.h5 --files --overwrite"), HasSubstr("--files needs"));
  write_file(folder / "t.csv", "a,b,c,d\n1,2,3,4\n");
  EXPECT_THAT(message(predict + "t.csv --overwrite"),
              HasSubstr("a table, and the model takes images"));
}

TEST_F(Predict, ItAdvisesOnlyWhatItAccepts) {
  using testing::Not;
  train_on("t.csv", "a,price\n1,2\n2,4\n3,6\n", "--loss squared --steps 5");
  write_file(folder / "new.csv", "a,price\n1,TBD\n");
  EXPECT_THAT(message(predict + "new.csv"),
              AllOf(HasSubstr("--no-label"), Not(HasSubstr("--ignore"))));
  EXPECT_THAT(message(predict + "new.csv --ignore price"),
              AllOf(HasSubstr("--no-label"), Not(HasSubstr("--like"))));
  EXPECT_EQ(predicted("new.csv --no-label").size(), 2);
  EXPECT_THAT(succeed("dunlin-dsgd predict --help"), Not(HasSubstr("--categorical")));
  EXPECT_THAT(message("dunlin-dsgd predict --out o.csv"),
              HasSubstr("not expected: --out o.csv (here it is --output)"));
  EXPECT_THAT(message("dunlin-data import t.csv --output=o.h5"), HasSubstr("(here it is --out)"));
}

}  // namespace
}  // namespace dunlin::test
