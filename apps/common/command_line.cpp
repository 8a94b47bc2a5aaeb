#include "common/command_line.hpp"

#include <dunlin/comm/communicator.hpp>

#include "base/fail.hpp"

#include <fmt/ranges.h>
#include <hdf5.h>
#include <CLI/CLI.hpp>

#include <csignal>

namespace dunlin::app {
namespace {

/// Ends a program that has only been asked a question.
struct Answer : std::runtime_error {
  using runtime_error::runtime_error;
};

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

void declare(CLI::App& parser, const Option& option, Settings& given) {
  const auto store = [&](auto value) { given[option.name] = value; };
  const std::string dashed = "--" + option.name;
  const auto initial = option.get();
  if (option.kind == Option::Kind::flag) {
    const auto count = [=](std::int64_t times) { store(times > 0); };
    const bool on = std::get<bool>(*initial);
    parser
        .add_flag_callback(
            dashed, [=] { count(1); }, option.help)
        ->group(on ? "" : "Options");
    parser
        .add_flag_callback(
            "--no-" + option.name, [=] { count(0); }, option.help)
        ->group(on ? "Options" : "");
    return;
  }
  const std::string help =
      initial ? fmt::format("{} [{}]", option.help, to_text(*initial)) : option.help;
  const bool named = option.kind == Option::Kind::value;
  if (option.kind == Option::Kind::positionals ||
      (initial && std::holds_alternative<std::vector<std::int64_t>>(*initial))) {
    const auto store_list = [=](const std::vector<std::string>& words) {
      store(fmt::format("{}", fmt::join(words, std::string(1, named ? ',' : '\0'))));
    };
    parser
        .add_option_function<std::vector<std::string>>(named ? dashed : option.name, store_list,
                                                       help)
        ->type_name(option.placeholder);
    return;
  }
  using Policy = CLI::MultiOptionPolicy;
  parser.add_option_function<std::string>(named ? dashed : option.name, store, help)
      ->type_name(option.placeholder)
      ->multi_option_policy(option.placeholder.ends_with(",...") ? Policy::Join
                            : named                              ? Policy::TakeLast
                                                                 : Policy::Throw);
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

Settings read_arguments(const Arguments& arguments, const Options& options) {
  CLI::App parser(arguments.description, arguments.command);
  Settings given;
  for (const Option& option : options) declare(parser, option, given);
  try {
    parser.parse(std::vector(arguments.words.rbegin(), arguments.words.rend()));
  } catch (const CLI::CallForHelp&) {
    throw Answer(parser.help());
  } catch (const CLI::ParseError& error) {
    refuse("{}; see {} --help", error.what(), arguments.command);
  }
  return given;
}

void parse(const Arguments& arguments, const Options& options) {
  apply(options, read_arguments(arguments, options), "the command line");
}

void require(const std::string& value, std::string_view option) {
  if (value.empty()) refuse("{} is required; see --help", option);
}

}  // namespace dunlin::app
