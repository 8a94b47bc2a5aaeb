#include "report/text.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
#include <cmath>

namespace dunlin::report {

std::string printable(std::string_view text) {
  using Json = nlohmann::json;
  auto line = Json::parse(Json(text).dump(-1, ' ', false, Json::error_handler_t::replace))
                  .get<std::string>();
  std::replace_if(line.begin(), line.end(), [](unsigned char c) { return c < ' '; }, ' ');
  return line;
}

// gnuplot passes hexadecimal references on to an SVG, and would escape named ones again.
std::string markup(std::string_view text) {
  std::string result;
  for (const char c : printable(text)) {
    const bool plain = !std::string_view("&<>\"'").contains(c);
    result += plain ? std::string(1, c) : fmt::format("&#x{:x};", int{c});
  }
  return result;
}

std::string replaced(std::string_view text, std::string_view from, std::string_view to) {
  std::string result;
  for (std::size_t at = 0; (at = text.find(from)) != std::string_view::npos;) {
    result.append(text.substr(0, at)).append(to);
    text.remove_prefix(at + from.size());
  }
  return result.append(text);
}

std::string number_text(double value, int digits) {
  if (std::isnan(value)) return "NaN";
  if (std::isinf(value)) return value > 0 ? "∞" : "−∞";
  if (value < 0) return "−" + number_text(-value, digits);
  const std::string scientific = fmt::format("{:.{}e}", std::abs(value), digits - 1);
  const std::size_t e = scientific.find('e');
  const int exponent = std::stoi(scientific.substr(e + 1));
  if (exponent >= -3 && exponent < 6) return fmt::format("{:g}", std::stod(scientific));
  return fmt::format("{:g}×{}", std::stod(scientific.substr(0, e)), power_of_ten(exponent));
}

std::string power_of_ten(int exponent) {
  constexpr std::array raised{"⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹"};
  std::string text = "10";
  for (const char c : std::to_string(exponent)) text += c == '-' ? "⁻" : raised.at(c - '0');
  return text;
}

std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

Path common_parent(std::span<const Path> paths) {
  Path parent = paths.front().parent_path();
  for (const Path& path : paths) {
    const Path own = path.parent_path();
    while (std::mismatch(parent.begin(), parent.end(), own.begin(), own.end()).first !=
           parent.end())
      parent = parent.parent_path();
  }
  return parent;
}

}  // namespace dunlin::report
