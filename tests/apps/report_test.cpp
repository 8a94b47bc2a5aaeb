#include "io/folder_lock.hpp"
#include "io/image.hpp"
#include "support/commands.hpp"

#include <fmt/format.h>

#include <fstream>

namespace dunlin::test {
namespace {

using testing::AllOf;
using testing::Not;

class Report : public CommandTest {
 protected:
  static constexpr const char* columns = "epoch,seconds,bytes_sent,train_loss,test_accuracy\n";

  void write_run(const Path& name, const std::string& options, const std::string& metrics,
                 bool finished = true) const {
    const Path run = folder / "runs" / name;
    std::filesystem::create_directories(run);
    std::ofstream(run / "config.toml")
        << options
        << "\ntopology = 'ring'\nweights = 'metropolis'\n[run]\nagents = 4\nsolver = 'train'\n";
    std::ofstream(run / "metrics.csv") << metrics;
    if (finished) std::ofstream(run / "summary.json") << "{}";
  }

  /// Two epochs, of which the second ends at this accuracy.
  static std::string rows(double accuracy) {
    return fmt::format("{}1,10,1000,2,0.1\n2,20,2000,1,{}\n", columns, accuracy);
  }

  std::string report(const std::string& options = "",
                     const std::string& out = "report.html") const {
    succeed(fmt::format("dunlin-report runs/* --out {} {}", out, options));
    return read_file(folder / out);
  }

  static std::size_t occurrences(const std::string& text, const std::string& part) {
    std::size_t count = 0;
    for (auto at = text.find(part); at != std::string::npos; at = text.find(part, at + 1)) ++count;
    return count;
  }

  /// The coordinates that follow `start`, up to the quote.
  static Numbers coordinates(const std::string& svg, std::size_t from, const std::string& start) {
    const std::size_t first = svg.find(start, from) + start.size();
    std::string text = svg.substr(first, svg.find('\'', first) - first);
    std::replace_if(
        text.begin(), text.end(), [](char c) { return c == ',' || c == 'M' || c == 'L'; }, ' ');
    std::istringstream stream(text);
    return {std::istream_iterator<double>(stream), {}};
  }
};

TEST_F(Report, ShowsStoredRunsOfBothSolversAndTheAtoms) {
  succeed("mkdir runs && cp -r '" DUNLIN_ROOT "/tests/fixtures/1' runs");
  succeed("dunlin-dmsp learn --data runs/1/signals.h5 --iterations 3 --refine 0 --out runs/new");
  const std::string page = report();
  EXPECT_THAT(page,
              AllOf(HasSubstr("5 runs"), HasSubstr("2 unfinished"), HasSubstr("ring · 2 agents"),
                    HasSubstr(R"("Training loss">1.09<)"), HasSubstr(R"("Recovery error">0.0398<)"),
                    HasSubstr("Atom error against Time"),
                    HasSubstr("Consensus error against Sent per agent"), Not(HasSubstr("<script")),
                    Not(HasSubstr(">local-steps</th>"))));
  succeed(
      "grep -o 'base64,[^\"]*' report.html | cut -d, -f2 | base64 -d | cmp - runs/new/atoms.png");
  report("--against time,bytes --metrics atom_error", "plots.png");
  EXPECT_EQ(read_image(folder / "plots.png").shape.width, 1440);
}

TEST_F(Report, ARunFromBeforeOutliersWereLeftOutHasKeptThem) {
  succeed("mkdir runs && cp -r '" DUNLIN_ROOT "/tests/fixtures/1/learn' runs");
  EXPECT_THAT(report(), HasSubstr("<dt>keep-outliers</dt><dd>true<"));
}

TEST_F(Report, SeedsAreAMeanAndABand) {
  write_run("sign-0", "seed = 0\nmethod = 'dsignsgd'\nbatch = 8\nout = 'a'", rows(0.5));
  write_run("sign-1", "seed = 1\nmethod = 'dsignsgd'\nbatch = 8\nout = 'b'", rows(0.6));
  write_run("sign-2", "seed = 2\nmethod = 'dsignsgd'\nbatch = 8\nout = 'c'", rows(1));
  write_run("tracking", "seed = 0\nmethod = 'dsgd-t'\nbatch = 8", rows(0.25));
  const std::string page = report("--against epochs");
  EXPECT_THAT(page, AllOf(HasSubstr("<bdi>sign</bdi>"), HasSubstr("3 seeds"),
                          HasSubstr(R"(best" data-name="Test accuracy">70.0 ± 26.5%<)"),
                          HasSubstr(R"("method">dsgd-t<)"), HasSubstr("<dt>batch</dt><dd>8<"),
                          Not(HasSubstr(">seed<")), Not(HasSubstr(">out<"))));
  // The other run rises from 0.1 to 0.25, which gives the scale.
  const Numbers other = coordinates(page, page.find("\"curve e1"), " d='");
  const auto value = [&](double y) {
    return 0.1 + 0.15 * (y - other.at(3)) / (other.at(1) - other.at(3));
  };
  const Numbers band = coordinates(page, page.find("\"curve e0"), "points = '");
  const Numbers line = coordinates(page, page.find("\"curve e0", page.find("<polygon")), " d='");
  Numbers ends;
  for (std::size_t i = 0; i < band.size(); i += 2) {
    if (band[i] == line.at(0)) ends.push_back(value(band[i + 1]));
  }
  ASSERT_FALSE(ends.empty());
  EXPECT_NEAR(value(line.at(1)), 0.7, 0.005);
  EXPECT_NEAR(*std::min_element(ends.begin(), ends.end()), 0.5, 0.005);
  EXPECT_NEAR(*std::max_element(ends.begin(), ends.end()), 1, 0.005);
}

TEST_F(Report, ShowsRunsThatHaveNotEnded) {
  write_run("empty", "batch = 1", "", false);
  EXPECT_THAT(report(), HasSubstr("no rows to plot yet"));
  EXPECT_THAT(message("dunlin-report runs --out plots.svg"), HasSubstr("nothing to draw"));
  write_run("half", "seed = 0", rows(0.5) + "3,30,3000,0.5,0.7", false);
  write_run("wild", "seed = 1", rows(0.2) + "3,30,3000,1e9,0.1\n4,40,4000,-nan,inf\n", false);
  const FolderLock job(folder / "runs/half");
  EXPECT_THAT(report(),
              AllOf(HasSubstr("1 running"), HasSubstr("1 unfinished"), HasSubstr("1 diverged"),
                    HasSubstr(R"("Test accuracy">50.0%<)"), Not(HasSubstr("70.0%")),
                    Not(HasSubstr("2 seeds")), HasSubstr(">1.4<")));
}

TEST_F(Report, SaysWhyARunDiverged) {
  write_table("data.h5", 64);
  const std::string train =
      "dunlin-dsgd train --data data.h5 --loss squared --out runs/a --overwrite";
  message(mpirun(2) + train + " --step-size 1e6", 3);
  EXPECT_THAT(report(), HasSubstr("<bdi>a</bdi>: diverged at step"));
  succeed(train + " --steps 2");
  EXPECT_FALSE(exists("runs/a/diverged.txt"));
}

TEST_F(Report, PassesOverStraysAndNamesDamagedRuns) {
  write_run("good", "", rows(0.5));
  write_run("bad", "= =", rows(0.5));
  succeed("cd runs && mkdir empty && mkfifo pipe && touch log && ln -s gone link && ln -s . loop");
  EXPECT_THAT(report("runs/good/"),
              AllOf(HasSubstr("1 run,"), HasSubstr("bad/config.toml, line 1")));
  EXPECT_THAT(message("dunlin-report runs/empty runs/log --out a.html"),
              HasSubstr("no run in runs/empty"));
  EXPECT_THAT(message("dunlin-report runs/good typo --out a.html"), HasSubstr("cannot read typo"));
  EXPECT_THAT(message("dunlin-report runs --out a.pdf"), HasSubstr(".html, .svg or .png"));
  EXPECT_THAT(message("dunlin-report runs --out a.svg --metrics x"), HasSubstr("test_accuracy"));
  EXPECT_THAT(message("dunlin-report runs --out a.svg --against x"), HasSubstr("bytes"));
  EXPECT_THAT(message("PATH=$DUNLIN_BIN dunlin-report runs --out a.html", 1),
              HasSubstr("gnuplot-nox"));
  EXPECT_FALSE(exists("a.html") || exists("a.svg"));
}

TEST_F(Report, NamesStayText) {
  const std::string name =
      "a_b^{c}@d ~'\"; `touch hit` \\n%s<i>&amp;&#x41;]]> é中\nsystem 'touch hit'\xff";
  const std::string shown =
      "a_b^{c}@d ~&#x27;&#x22;; `touch hit` \\n%s&#x3c;i&#x3e;&#x26;amp;&#x26;#x41;]]&#x3e; é中 "
      "system &#x27;touch hit&#x27;\uFFFD";
  write_run(name, "'<u>' = '\"><u>'", "epoch,`touch hit`<u>x_1\"\n1,2\n2,3\n");
  write_run("plain", "", rows(0.5));
  for (const char* out : {"report.html", "plots.svg"}) {
    EXPECT_THAT(
        report("--title '<u>'", out),
        AllOf(HasSubstr('>' + shown + '<'), HasSubstr(">`touch hit`&#x3c;u&#x3e;x_1&#x22;<"),
              Not(HasSubstr("<u>")), Not(HasSubstr("<i>"))));
  }
  EXPECT_THAT(report("", "plots.png"), testing::StartsWith("\x89PNG"));
  EXPECT_FALSE(exists("hit"));
}

TEST_F(Report, ReplacesOnlyItsOwnDraftUnasked) {
  const auto expect_kept = [&](const std::string& runs) {
    const std::string before = read_file(folder / "report.html");
    EXPECT_THAT(message("dunlin-report " + runs), HasSubstr("--overwrite"));
    EXPECT_EQ(read_file(folder / "report.html"), before);
  };
  write_run("a", "batch = 1", columns, false);
  succeed("echo notes >report.html");
  expect_kept("runs");
  report("--overwrite");
  succeed("sed -i s/Training/Mine/ report.html");
  expect_kept("runs");
  report("--overwrite");
  write_run("a", "batch = 3", columns, false);
  expect_kept("runs");
  write_run("a", "batch = 1", rows(0.5));
  write_run("b", "batch = 2", rows(0.5));
  expect_kept("runs/b");
  EXPECT_THAT(report(), HasSubstr("2 finished"));
  expect_kept("runs");
}

TEST_F(Report, LongAndManyRunsGiveASmallPage) {
  std::string metrics = columns;
  for (int row = 1; row <= 100'001; ++row) {
    metrics += fmt::format("{0},{0},{0},{1},0.5\n", row, 1 + row % 7);
    if (row != 500) continue;
    for (int run = 0; run < 100; ++run)
      write_run(std::to_string(run), fmt::format("batch = {}", run), metrics);
  }
  write_run("long", "", metrics);
  const std::string page = report();
  EXPECT_THAT(page, HasSubstr(R"("Epochs">100001<)"));
  EXPECT_EQ(occurrences(page, "class=\"curve "), 101 * 6);
  EXPECT_LT(page.size(), 800'000);
}

TEST_F(Report, NamesAFolderWithoutARun) {
  write_run("group/good", "", rows(0.5));
  const std::string log =
      succeed("mkdir runs/mine && touch runs/log && dunlin-report runs/* runs/group/good");
  EXPECT_THAT(log, HasSubstr("Left out: there is no run in runs/mine"));
  EXPECT_EQ(occurrences(log, "Left out"), 1);
}

TEST_F(Report, TheBestIsAmongFiguresOfOneLossOnOneData) {
  const auto best = [&](const std::string& other) {
    write_run("a", "loss = 'hinge'\ndata = 'd'\ntest = 't'", rows(0.5));
    write_run("b", other, std::string(columns) + "1,10,1000,0.5,0.6\n");
    const std::string page = report("--overwrite --against epochs");
    return std::pair(occurrences(page, R"(best" data-name="Training loss")"),
                     occurrences(page, R"(best" data-name="Test accuracy")"));
  };
  EXPECT_THAT(best("loss = 'hinge'\ndata = 'd'\ntest = 't'\nbatch = 1"), testing::Pair(1, 1));
  EXPECT_THAT(best("loss = 'cross-entropy'\ndata = 'd'\ntest = 't'"), testing::Pair(0, 1));
  EXPECT_THAT(best("loss = 'hinge'\ndata = 'e'\ntest = 'u'"), testing::Pair(0, 0));
}

TEST_F(Report, ARunFromBeforePreconditioningHadNone) {
  write_run("old", "", rows(0.5));
  write_run("new", "precondition = 'auto'\nbatch = 1", rows(0.5));
  EXPECT_THAT(report(), HasSubstr("<dt>precondition</dt><dd>off<"));
}

}  // namespace
}  // namespace dunlin::test
