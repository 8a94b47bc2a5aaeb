#pragma once

#include "support/files.hpp"

namespace dunlin::test {

struct Outcome {
  int status = 0;
  std::string output;  ///< both streams
};

/// Runs the executables as a user does, in a folder of its own.
class CommandTest : public testing::Test {
 protected:
  Outcome shell(const std::string& command) const;

  /// Expects success, and returns the output.
  std::string succeed(const std::string& command) const;

  /// Expects the status and exactly one message of ours, and returns that.
  std::string message(const std::string& command, int status = 2) const;

  static std::string mpirun(int ranks);

  /// A number in the summary.json of the run in `out`.
  double summary(const std::string& name, const std::string& out = "run") const;

  /// Two classes that a line separates.
  void write_table(const Path& name, std::size_t rows, std::size_t features = 4,
                   std::uint64_t seed = 0) const;

  bool exists(const Path& name) const { return std::filesystem::exists(folder / name); }

  TemporaryFolder folder;
};

}  // namespace dunlin::test
