#pragma once

#include "base/fail.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace dunlin {

inline std::string lower_case(std::string_view text) {
  std::string result(text);
  for (char& c : result) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return result;
}

/// The number that is the whole of `text`, if there is one.
template <class T>
std::optional<T> parse_number(std::string_view text) {
  T value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return value;
}

template <class T>
using Choices = std::vector<std::pair<std::string_view, T>>;

template <class T>
std::vector<std::string> names_of(const Choices<T>& entries) {
  std::vector<std::string> names;
  for (const auto& entry : entries) names.emplace_back(entry.first);
  return names;
}

/// The entry that `text` names, in any letter case. An entry such as "quantile:Q" takes an
/// argument, which `argument_of` reads.
template <class T>
std::optional<T> find_choice(std::string_view text, const Choices<T>& entries) {
  const auto stem = [](std::string_view name) {
    return lower_case(name.substr(0, std::min(name.find(':'), name.size()) + 1));
  };
  for (const auto& [name, value] : entries) {
    if (stem(name) == stem(text)) return value;
  }
  return std::nullopt;
}

template <class T>
T choose(std::string_view option, std::string_view text, const Choices<T>& entries) {
  if (auto value = find_choice(text, entries)) return *std::move(value);
  refuse("--{} cannot be '{}'; choose from {}", option, text, fmt::join(names_of(entries), ", "));
}

/// The 0.9 of "quantile:0.9".
inline double argument_of(std::string_view option, std::string_view text) {
  const auto value = parse_number<double>(text.substr(text.find(':') + 1));
  if (!value) refuse("--{} {} needs a number after the colon", option, text);
  return *value;
}

}  // namespace dunlin
