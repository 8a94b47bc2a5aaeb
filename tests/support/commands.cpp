#include "support/commands.hpp"

#include <fmt/format.h>
#include <sys/wait.h>

#include <sstream>

namespace dunlin::test {

Outcome CommandTest::shell(const std::string& command) const {
  const std::string line = fmt::format(
      "cd '{}' && export DUNLIN_BIN='{}' && PATH=\"$DUNLIN_BIN:$PATH\" && ({}) >.output 2>&1 "
      "</dev/null",
      folder.path().string(), DUNLIN_BIN, command);
  const int status = std::system(line.c_str());
  return {WEXITSTATUS(status), read_file(folder / ".output")};
}

std::string CommandTest::succeed(const std::string& command) const {
  const Outcome outcome = shell(command);
  EXPECT_EQ(outcome.status, 0) << command << '\n' << outcome.output;
  return outcome.output;
}

std::string CommandTest::message(const std::string& command, int status) const {
  const Outcome outcome = shell(command);
  EXPECT_EQ(outcome.status, status) << command << '\n' << outcome.output;
  EXPECT_THAT(outcome.output, testing::Not(HasSubstr("HDF5-DIAG")));
  std::vector<std::string> ours;
  std::istringstream lines(outcome.output);
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("dunlin-")) ours.push_back(line);
  }
  EXPECT_EQ(ours.size(), 1) << command << '\n' << outcome.output;
  return ours.empty() ? "" : ours[0];
}

// Open MPI would wait seconds before it ends a job whose ranks return an error.
std::string CommandTest::mpirun(int ranks) {
  return fmt::format("OMPI_MCA_odls_base_sigkill_timeout=0 '{}/tests/support/launch.sh' {} ",
                     DUNLIN_ROOT, ranks);
}

double CommandTest::summary(const std::string& name, const std::string& out) const {
  const std::string json = read_file(folder / out / "summary.json");
  const std::size_t key = json.find('"' + name + "\":");
  return key == std::string::npos ? NAN : std::stod(json.substr(key + name.size() + 3));
}

void CommandTest::write_table(const Path& name, std::size_t rows, std::size_t features,
                              std::uint64_t seed) const {
  Random random = seeded(seed);
  const Numbers x = normals(rows * features, random);
  Numbers y(rows);
  for (std::size_t i = 0; i < rows; ++i) y[i] = x[i * features] > x[i * features + 1] ? 1 : -1;
  write_data(folder / name, {rows, features}, x, y);
}

}  // namespace dunlin::test
