#pragma once

#include "api/option.hpp"

#include <stdexcept>

namespace dunlin {

/// What follows a command's name.
struct Arguments {
  std::string command;  ///< "dunlin-dsgd train"
  std::string description;
  std::vector<std::string> words;
};

/// Ends a program that has only been asked a question.
struct Answer : std::runtime_error {
  using runtime_error::runtime_error;
};

/// The options that the words set. It changes none of them, and answers --help.
Settings read_arguments(const Arguments& arguments, const Options& options);

/// Applies a line such as "--topology 'my graph.txt' --directed", which `function` was given.
void apply_line(const std::string& function, const std::string& line, const Options& options);

}  // namespace dunlin
