#pragma once

#include "base/choice.hpp"
#include "io/settings.hpp"

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace dunlin {

/// An option, declared once for the command line, --help, --config, config.toml and the C API.
struct Option {
  enum class Kind {
    value,
    flag,        ///< --name or --no-name
    positional,  ///< named in capitals
    positionals  ///< any number of them, which a setting parts by null characters
  };

  std::string name;
  std::string placeholder;
  std::string help;  ///< empty for an option that --help leaves out
  std::function<void(const std::string&)> set;
  /// Nothing if the option is unset.
  std::function<std::optional<Setting>()> get;
  Kind kind = Kind::value;
  /// Setting this option unsets that one.
  std::string replaces = {};
  std::function<void()> unset = {};
  /// Whether config.toml holds it.
  bool recorded = true;
};

using Options = std::vector<Option>;

/// An option that reads and writes `target`, which must outlive it. An empty string or an empty
/// std::optional is unset.
template <class T>
Option option(const std::string& name, const std::string& placeholder, const std::string& help,
              T& target);

Option flag(const std::string& name, const std::string& help, bool& target);
Option positional(const std::string& name, const std::string& help, std::string& target);
Option positionals(const std::string& name, const std::string& help,
                   std::vector<std::string>& target);

inline Option unrecorded(Option option) {
  option.recorded = false;
  return option;
}

/// Lets `word` stand for the value `meaning` of the option's target, as in --batch full.
template <class T>
Option with_word(Option plain, const std::string& word, T& target, T meaning) {
  plain.set = [set = plain.set, word, &target, meaning](const std::string& text) {
    if (lower_case(text) != word) return set(text);
    target = meaning;
  };
  plain.get = [get = plain.get, word, &target, meaning]() -> std::optional<Setting> {
    return target == meaning ? word : get();
  };
  return plain;
}

/// The lists, end to end.
Options joined(std::initializer_list<Options> lists);

/// Sets the options that `settings` names. `source` says where those came from.
void apply(const Options& options, const Settings& settings, std::string_view source);

/// The values of all options that are set and recorded.
Settings recorded_settings(const Options& options);

/// For each option, "--name value" or "no --name".
std::vector<std::string> facts_of(const Options& options);

}  // namespace dunlin
