#pragma once

#include "api/arguments.hpp"

#include <span>

namespace dunlin::app {

struct Command {
  std::string name;  ///< empty for a program's only command
  std::string summary;
  std::string example;
  std::function<void(const Arguments&)> run;
};

struct Program {
  std::string name;
  std::string summary;
  std::vector<Command> commands;
};

/// Runs the command that argv names, and returns the exit status. Help and the message of an Error
/// are printed only if this process `speaks`.
int run(const Program& program, std::span<char*> argv, bool speaks);

/// The same for a program without MPI.
int run_alone(const Program& program, int argc, char** argv);

/// Reads and applies.
void parse(const Arguments& arguments, const Options& options);

/// Refuses an option that the user left empty.
void require(const std::string& value, std::string_view option);

}  // namespace dunlin::app
