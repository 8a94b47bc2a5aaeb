#include "api/option.hpp"

#include "base/choice.hpp"

#include <cmath>
#include <limits>
#include <sstream>

namespace dunlin {
namespace {

void parse(std::string_view /*name*/, const std::string& text, std::string& target) {
  target = text;
}

void parse(std::string_view name, const std::string& text, bool& target) {
  target = choose<bool>(name, text, {{"true", true}, {"false", false}});
}

void parse(std::string_view name, const std::string& text, double& target) {
  const auto value = parse_number<double>(text);
  if (!value) refuse("--{} needs a number, not '{}'", name, text);
  target = *value;
}

/// 1e6 is a whole number too.
template <std::integral T>
void parse(std::string_view name, const std::string& text, T& target) {
  auto value = parse_number<std::int64_t>(text);
  const auto real = parse_number<double>(text);
  if (!value && real && std::abs(*real) < 0x1p53 && *real == std::floor(*real)) {
    value = static_cast<std::int64_t>(*real);
  }
  if (!value || *value < 0 || !std::in_range<T>(*value)) {
    refuse("--{} needs a whole number that is not negative, not '{}'", name, text);
  }
  target = static_cast<T>(*value);
}

void parse(std::string_view name, std::string text, std::vector<std::size_t>& target) {
  std::replace(text.begin(), text.end(), ',', ' ');
  std::istringstream words(text);
  target.clear();
  for (std::string word; words >> word;) parse(name, word, target.emplace_back());
  if (target.empty()) refuse("--{} needs at least one number", name);
}

template <class T>
void parse(std::string_view name, const std::string& text, std::optional<T>& target) {
  parse(name, text, target.emplace());
}

template <class T>
std::optional<Setting> setting_of(const T& value) {
  if constexpr (std::is_same_v<T, std::string>) {
    return value.empty() ? std::nullopt : std::optional<Setting>(value);
  } else if constexpr (std::is_same_v<T, bool> || std::is_same_v<T, double>) {
    return value;
  } else if constexpr (std::is_integral_v<T>) {
    return static_cast<std::int64_t>(value);
  } else if constexpr (std::is_same_v<T, std::vector<std::size_t>>) {
    return std::vector<std::int64_t>(value.begin(), value.end());
  } else {
    return value ? setting_of(*value) : std::nullopt;
  }
}

/// Config files may spell step-size as step_size.
const Option& find(const Options& options, const std::string& spelling, std::string_view source) {
  std::string name = lower_case(spelling);
  std::replace(name.begin(), name.end(), '_', '-');
  for (const Option& option : options) {
    if (lower_case(option.name) == name) return option;
  }
  refuse("{} sets '{}', which is not an option of this command", source, spelling);
}

}  // namespace

template <class T>
Option option(const std::string& name, const std::string& placeholder, const std::string& help,
              T& target) {
  return {.name = name,
          .placeholder = placeholder,
          .help = help,
          .set = [name, &target](const std::string& text) { parse(name, text, target); },
          .get = [&target] { return setting_of(target); },
          .unset = [&target] { target = T{}; }};
}

using Text = const std::string&;
template Option option(Text, Text, Text, std::string&);
template Option option(Text, Text, Text, int&);
template Option option(Text, Text, Text, std::int64_t&);
template Option option(Text, Text, Text, std::size_t&);
template Option option(Text, Text, Text, double&);
template Option option(Text, Text, Text, std::optional<std::int64_t>&);
template Option option(Text, Text, Text, std::optional<double>&);
template Option option(Text, Text, Text, std::vector<std::size_t>&);

Option flag(const std::string& name, const std::string& help, bool& target) {
  Option result = option(name, "", help, target);
  result.kind = Option::Kind::flag;
  return result;
}

Option positional(const std::string& name, const std::string& help, std::string& target) {
  Option result = option(name, "", help, target);
  result.kind = Option::Kind::positional;
  return result;
}

Option positionals(const std::string& name, const std::string& help,
                   std::vector<std::string>& target) {
  const auto set = [&target](const std::string& text) {
    std::istringstream words(text);
    for (std::string word; std::getline(words, word, '\0');) target.push_back(word);
  };
  return {name, "", help, set, [] { return std::nullopt; }, Option::Kind::positionals};
}

Options joined(std::initializer_list<Options> lists) {
  Options all;
  for (const Options& list : lists) all.append_range(list);
  return all;
}

void apply(const Options& options, const Settings& settings, std::string_view source) {
  for (const auto& [name, value] : settings) {
    const Option& option = find(options, name, source);
    option.set(to_text(value));
    if (option.replaces.empty()) continue;
    if (settings.contains(option.replaces))
      refuse("give --{} or --{}, not both", name, option.replaces);
    find(options, option.replaces, source).unset();
  }
}

Settings recorded_settings(const Options& options) {
  Settings settings;
  for (const Option& option : options) {
    if (const auto value = option.get(); value && option.recorded)
      settings.emplace(option.name, *value);
  }
  return settings;
}

std::vector<std::string> facts_of(const Options& options) {
  std::vector<std::string> facts;
  for (const Option& option : options) {
    const auto value = option.get();
    facts.push_back(value ? fmt::format("--{} {}", option.name, to_text(*value))
                          : "no --" + option.name);
  }
  return facts;
}

}  // namespace dunlin
