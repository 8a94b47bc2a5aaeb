#include "api/arguments.hpp"

#include "base/fail.hpp"

#include <fmt/ranges.h>
#include <CLI/CLI.hpp>

namespace dunlin {
namespace {

void declare(CLI::App& parser, const Option& option, Settings& given) {
  const auto store = [&](const auto& value) { given[option.name] = value; };
  const std::string dashed = "--" + option.name;
  const auto initial = option.get();
  if (option.kind == Option::Kind::flag) {
    const auto count = [=](std::int64_t times) { store(times > 0); };
    const bool on = std::get<bool>(*initial);
    parser.add_flag_callback(dashed, [=] { count(1); }, option.help)->group(on ? "" : "Options");
    parser.add_flag_callback(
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
      ->group(option.help.empty() ? "" : "Options")
      ->multi_option_policy(option.placeholder.ends_with(",...") ? Policy::Join
                            : named                              ? Policy::TakeLast
                                                                 : Policy::Throw);
}

/// `input` is a line, or its words from last to first.
template <class Input>
Settings read_with(CLI::App& parser, const Options& options, Input input) {
  Settings given;
  for (const Option& option : options) declare(parser, option, given);
  parser.parse(std::move(input));
  return given;
}

/// CLI11 would list the words that it does not know from last to first.
std::string complaint(const CLI::App& parser, const CLI::ParseError& error) {
  if (dynamic_cast<const CLI::ExtrasError*>(&error) == nullptr) return error.what();
  const std::vector<std::string> words = parser.remaining();
  std::string text = fmt::format("not expected: {}", fmt::join(words, " "));
  for (const std::string& word : words) {
    const std::string name = word.substr(0, word.find('='));
    if (name != "--out" && name != "--output") continue;
    const char* other = name == "--out" ? "--output" : "--out";
    if (parser.get_option_no_throw(other) != nullptr)
      return fmt::format("{} (here it is {})", text, other);
  }
  return text;
}

}  // namespace

Settings read_arguments(const Arguments& arguments, const Options& options) {
  CLI::App parser("", arguments.command);
  parser.get_help_ptr()->group("Options");
  try {
    return read_with(parser, options,
                     std::vector(arguments.words.rbegin(), arguments.words.rend()));
  } catch (const CLI::CallForHelp&) {
    // Newer versions of CLI11 would break the example's line.
    throw Answer(arguments.description + "\n" + parser.help());
  } catch (const CLI::ParseError& error) {
    refuse("{}; see {} --help", complaint(parser, error), arguments.command);
  }
}

void apply_line(const std::string& function, const std::string& line, const Options& options) {
  if (line.empty()) return;
  CLI::App parser;
  parser.set_help_flag();
  try {
    apply(options, read_with(parser, options, line), function);
  } catch (const CLI::ParseError& error) {
    std::vector<std::string_view> names;
    for (const Option& option : options) names.push_back(option.name);
    refuse("{}; {} takes --{}", complaint(parser, error), function, fmt::join(names, ", --"));
  }
}

}  // namespace dunlin
