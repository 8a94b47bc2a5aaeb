#include "io/settings.hpp"

#include "base/fail.hpp"

#include <fmt/ranges.h>
#include <toml++/toml.h>

#include <optional>
#include <sstream>

namespace dunlin {
namespace {

std::string lines(const Settings& settings) {
  std::ostringstream out;
  for (const auto& [name, value] : settings) {
    out << name << " = ";
    if (const auto* text = std::get_if<std::string>(&value)) {
      out << toml::toml_formatter(toml::value(*text), toml::format_flags::allow_unicode_strings);
    } else if (std::holds_alternative<std::vector<std::int64_t>>(value)) {
      out << '[' << to_text(value) << ']';
    } else {
      out << to_text(value);
    }
    out << '\n';
  }
  return out.str();
}

std::optional<Setting> setting_of(const toml::node& node) {
  if (node.is_boolean()) return node.ref<bool>();
  if (node.is_integer()) return node.ref<std::int64_t>();
  if (node.is_floating_point()) return node.ref<double>();
  if (node.is_string()) return node.ref<std::string>();
  if (!node.is_array() || !node.is_homogeneous<std::int64_t>()) return std::nullopt;
  std::vector<std::int64_t> list;
  for (const toml::node& entry : *node.as_array()) list.push_back(entry.ref<std::int64_t>());
  return list;
}

Settings settings_of(const toml::table& table, std::string_view file) {
  Settings settings;
  for (const auto& [key, node] : table) {
    if (key == "run" && node.is_table()) continue;
    const auto setting = setting_of(node);
    if (!setting) {
      refuse("{}, line {}: '{}' must be a number, a string, true, false or a list of whole numbers",
             file, node.source().begin.line, key.str());
    }
    settings.emplace(key.str(), *setting);
  }
  return settings;
}

}  // namespace

std::string to_text(const Setting& setting) {
  const auto text = []<class T>(const T& value) {
    if constexpr (std::is_same_v<T, std::vector<std::int64_t>>) {
      return fmt::format("{}", fmt::join(value, ","));
    } else {
      return fmt::format("{}", value);
    }
  };
  return std::visit(text, setting);
}

std::string to_toml(const Config& config) {
  return lines(config.options) + "\n[run]\n" + lines(config.run);
}

Config parse_toml(std::string_view text, std::string_view name) {
  try {
    const toml::table table = toml::parse(text);
    const toml::table* run = table["run"].as_table();
    return {settings_of(table, name), run != nullptr ? settings_of(*run, name) : Settings{}};
  } catch (const toml::parse_error& error) {
    refuse("{}, line {}: {}", name, error.source().begin.line, error.description());
  }
}

}  // namespace dunlin
