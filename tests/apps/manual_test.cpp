#include "io/png_writer.hpp"
#include "support/commands.hpp"

#include <fmt/format.h>

#include <map>
#include <regex>
#include <sstream>

namespace dunlin::test {
namespace {

/// The commands that the README, the docs and --help show.
class Manual : public CommandTest {
 protected:
  /// The given group of each match, line by line.
  static std::vector<std::string> matches(const std::string& text, const std::string& pattern,
                                          int group = 1) {
    const std::regex regex(pattern);
    std::vector<std::string> all;
    std::istringstream lines(text);
    for (std::string line; std::getline(lines, line);) {
      while (line.ends_with('\\') && lines.good()) {
        std::string rest;
        std::getline(lines, rest);
        line.replace(line.size() - 1, 1, rest);
      }
      std::copy(std::sregex_token_iterator(line.begin(), line.end(), regex, group), {},
                std::back_inserter(all));
    }
    return all;
  }

  /// On two ranks, and for two steps.
  void run_shortened(std::string line) const {
    line = std::regex_replace(line, std::regex(" +#.*| --(epochs|steps) [0-9]+"), "");
    if (line.contains("dunlin-dsgd train")) line += " --steps 2";
    if (line.contains("dunlin-dmsp learn")) line += " --iterations 2 --refine 0";
    std::smatch launcher;
    const bool launched = std::regex_search(line, launcher, std::regex("^mpirun -n [0-9]+ "));
    succeed(launched ? mpirun(2) + launcher.suffix().str() : line);
  }

  void write_penguins(const Path& name) const {
    std::string table = "bill,mass,species\n";
    for (int i = 0; i < 20; ++i)
      table += fmt::format("{},{},{}\n", 35 + i, 3000 + i * i, i < 10 ? "Adelie" : "Gentoo");
    write_file(folder / name, table);
  }

  void write_picture(const Path& name, std::size_t side) const {
    Image image{{side, side, 1}, false, {}};
    for (std::size_t i = 0; i < side * side; ++i) image.values.push_back(i * i % 251);
    write_png(folder / name, image);
  }

  const std::string& help(const std::string& command) {
    if (!helps_.contains(command)) helps_[command] = succeed(command + " --help");
    return helps_[command];
  }

 private:
  std::map<std::string, std::string> helps_;
};

TEST_F(Manual, TheReadmesCommandsRun) {
  write_penguins("table.csv");
  write_penguins("new.csv");
  succeed("dunlin-data synth --dimension 8 --samples 500 --out signals.h5");
  const auto lines =
      matches(read_file(DUNLIN_ROOT "/README.md"), "^((mpirun .*)?dunlin-[a-z]+ .*)");
  EXPECT_GE(lines.size(), 5);
  for (const std::string& line : lines) run_shortened(line);
}

TEST_F(Manual, TheExamplesOfHelpRunOneAfterTheOther) {
  write_penguins("penguins.csv");
  succeed("mkdir photos");
  write_picture("photos/a.png", 8);
  write_picture("photo.png", 16);
  write_picture("noisy.png", 16);
  Random random = seeded(0);
  Numbers labels(32);
  std::fill_n(labels.begin(), 16, 1);
  for (const char* name : {"train.h5", "test.h5"})
    write_data(folder / name, {32, 8, 8, 1}, normals(2048, random), labels);
  write_table("new.h5", 4, 50);
  for (const char* name : {"data", "dsgd", "dmsp", "graph", "report"}) {
    const std::string program = fmt::format("dunlin-{} ", name);
    std::vector<std::string> commands{""};
    if (help(program).contains("COMMAND")) commands = matches(help(program), "^  ([a-z]+) ");
    EXPECT_FALSE(commands.empty()) << program;
    for (const std::string& command : commands) {
      const auto examples = matches(help(program + command), "^  ((mpirun .*)?dunlin-[a-z]+ .*)");
      EXPECT_EQ(examples.size(), 1) << program << command;
      for (const std::string& line : examples) run_shortened(line);
    }
  }
}

TEST_F(Manual, TheDocsGiveCommandsOnlyTheirOwnOptions) {
  const std::string command = "dunlin-(?:(?:dsgd|dmsp|data) [a-z]+|graph|report)";
  const std::string whole = "(" + command + " [^`#;']*)";
  std::size_t checked = 0;
  for (const Path& page : list_folder(DUNLIN_ROOT "/docs")) {
    if (page.extension() != ".md") continue;
    for (const std::string& line : matches(read_file(page), whole)) {
      const std::string& known = help(matches(line, command, 0).at(0));
      // Of a flag's two forms, --help shows one.
      for (const std::string& option : matches(line, "[ \\[]--([a-z][a-z0-9-]*)")) {
        const std::string other = option.starts_with("no-") ? option.substr(3) : "no-" + option;
        const auto pattern = fmt::format("^ +(-h,)?--({}( |$)|{}  )", option, other);
        EXPECT_FALSE(matches(known, pattern, 0).empty())
            << page << ": --" << option << " in " << line;
        ++checked;
      }
    }
  }
  EXPECT_GT(checked, 40);
}

}  // namespace
}  // namespace dunlin::test
