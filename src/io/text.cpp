#include "io/text.hpp"

#include <utf8proc.h>

#include <cctype>
#include <cstdlib>
#include <memory>

namespace dunlin {
namespace {

std::optional<std::string> normal_form(std::string_view text, int more_options) {
  if (text.empty()) return "";
  const int options = UTF8PROC_STABLE | UTF8PROC_COMPOSE | UTF8PROC_STRIPCC | more_options;
  utf8proc_uint8_t* bytes = nullptr;
  const auto size = utf8proc_map(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                                 std::ssize(text), &bytes, static_cast<utf8proc_option_t>(options));
  const std::unique_ptr<void, void (*)(void*)> owner(bytes, std::free);
  if (size < 0) return std::nullopt;
  return std::string(trimmed(std::string(bytes, bytes + size)));
}

}  // namespace

std::optional<std::string> tidy_text(std::string_view text) { return normal_form(text, 0); }

std::string folded(std::string_view text) {
  return normal_form(text, UTF8PROC_COMPAT | UTF8PROC_CASEFOLD | UTF8PROC_IGNORE | UTF8PROC_LUMP)
      .value_or(std::string(text));
}

std::string value_key(std::string_view text) {
  // pandas writes whole numbers so as soon as their column has a missing cell.
  if (text.size() > 2 && text.ends_with(".0") &&
      text.find_first_not_of("-0123456789") == text.size() - 2)
    text.remove_suffix(2);
  std::string key = folded(text);
  if (key.size() > 1 && key.ends_with('.')) key.pop_back();
  return key.size() <= 2 && key != "no" ? std::string(text) : key;
}

std::string name_key(std::string_view text) {
  std::string key = folded(text);
  std::erase_if(key, [](unsigned char c) { return c < 0x80 && std::isalnum(c) == 0; });
  return key;
}

std::string excerpt(std::string_view text) {
  constexpr std::size_t most_bytes = 40;
  std::size_t size = std::min(text.size(), most_bytes);
  while (size > 0 && size < text.size() && (text[size] & 0xc0) == 0x80) --size;
  const auto shown = tidy_text(text.substr(0, size));
  if (!shown) return "a text that is not UTF-8";
  return "'" + *shown + (size < text.size() ? "...'" : "'");
}

std::string excerpts(std::span<const std::string> texts, std::span<const std::size_t> counts) {
  constexpr std::size_t most_listed = 12;
  std::string list;
  for (std::size_t i = 0; i < std::min(texts.size(), most_listed); ++i) {
    list += (i == 0 ? "" : ", ") + excerpt(texts[i]);
    if (!counts.empty()) list += " (" + std::to_string(counts[i]) + ")";
  }
  if (texts.size() <= most_listed) return list;
  return list + " and " + std::to_string(texts.size() - most_listed) + " more";
}

}  // namespace dunlin
