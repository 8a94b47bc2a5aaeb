#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace dunlin {

using Setting = std::variant<bool, std::int64_t, double, std::string, std::vector<std::int64_t>>;
using Settings = std::map<std::string, Setting, std::less<>>;

/// As it would be typed on a command line.
std::string to_text(const Setting& setting);

/// config.toml: options by their command-line names, and a table [run] of what else decides a run.
struct Config {
  Settings options;
  Settings run;
};

std::string to_toml(const Config& config);

/// `name` is the file's, for messages.
Config parse_toml(std::string_view text, std::string_view name);

}  // namespace dunlin
