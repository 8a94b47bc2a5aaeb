#pragma once

#include "common/option.hpp"

#include <span>

namespace dunlin::app {

/// What follows a command's name.
struct Arguments {
  std::string command;  ///< "dunlin-dsgd train"
  std::string description;
  std::vector<std::string> words;
};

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

/// The options that the words set. It changes none of them, and answers --help.
Settings read_arguments(const Arguments& arguments, const Options& options);

/// Reads and applies.
void parse(const Arguments& arguments, const Options& options);

/// Refuses an option that the user left empty.
void require(const std::string& value, std::string_view option);

}  // namespace dunlin::app
