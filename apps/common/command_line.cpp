#include "common/command_line.hpp"

#include <dunlin/comm/communicator.hpp>

#include "base/fail.hpp"

#include <fmt/ranges.h>
#include <hdf5.h>

#include <csignal>

namespace dunlin::app {
namespace {

std::string usage(const Program& program) {
  std::string text =
      fmt::format("{}\n\nUsage: {} COMMAND [OPTIONS]\n\n", program.summary, program.name);
  for (const Command& command : program.commands) {
    text += fmt::format("  {:<9}{}\n", command.name, command.summary);
  }
  return text + fmt::format("\n{} COMMAND --help lists a command's options.\n", program.name);
}

void dispatch(const Program& program, std::span<char*> argv) {
  const std::string first = argv.size() > 1 ? argv[1] : "";

  if (first == "--version") throw Answer(fmt::format("{} {}\n", program.name, DUNLIN_VERSION));
  std::vector<std::string_view> names;
  for (const Command& command : program.commands) {
    names.push_back(command.name);
    const bool only = command.name.empty();
    if (!only && command.name != first) continue;
    return command.run({only ? program.name : program.name + " " + command.name,
                        fmt::format("{}\n\nExample:\n  {}\n", command.summary, command.example),
                        {argv.begin() + (only ? 1 : 2), argv.end()}});
  }
  if (first == "--help" || first == "-h") throw Answer(usage(program));
  refuse("the first argument must be a command ({}), not '{}'; see --help", fmt::join(names, ", "),
         first);
}

}  // namespace

int run(const Program& program, std::span<char*> argv, bool speaks) {
  // At exit HDF5 would close again a file whose closing has failed, as on a full disk, and crash.
  H5dont_atexit();
  // A limit on file size is then an error of the write, with a message.
  std::signal(SIGXFSZ, SIG_IGN);
  try {
    dispatch(program, argv);
  } catch (const Answer& answer) {
    if (speaks) fmt::print("{}", answer.what());
  } catch (const Error& error) {
    if (speaks) fmt::print(stderr, "{}: {}\n", program.name, error.what());
    return static_cast<int>(error.status());
  }
  return 0;
}

int run_alone(const Program& program, int argc, char** argv) {
  try {
    return run(program, {argv, static_cast<std::size_t>(argc)}, /*speaks=*/true);
  } catch (...) {
    fmt::print(stderr, "{}: {}\n", program.name, current_error().what());
    return static_cast<int>(Status::failed);
  }
}

void parse(const Arguments& arguments, const Options& options) {
  apply(options, read_arguments(arguments, options), "the command line");
}

void require(const std::string& value, std::string_view option) {
  if (value.empty()) refuse("{} is required; see --help", option);
}

}  // namespace dunlin::app
