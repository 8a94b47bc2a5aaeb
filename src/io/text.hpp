#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace dunlin {

inline constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";

inline constexpr std::string_view save_as_utf8 =
    R"(save the file as UTF-8, which in Excel is the type "CSV UTF-8")";

inline bool is_blank(char c) { return c == ' ' || c == '\t'; }
inline bool is_digit(char c) { return c >= '0' && c <= '9'; }

inline std::string_view trimmed(std::string_view text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

/// Takes the first word, and the blanks before it, off `text`.
inline std::string_view take_word(std::string_view& text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  std::size_t length = 0;
  while (length < text.size() && !is_blank(text[length])) ++length;
  const std::string_view word = text.substr(0, length);
  text.remove_prefix(length);
  return word;
}

/// With composed accents and without control characters. Nothing if it is not UTF-8.
std::optional<std::string> tidy_text(std::string_view text);

/// The same for all spellings that differ in letter case or Unicode's form.
std::string folded(std::string_view text);

/// One key for Male, MALE and "male.". In a letter or two case has a meaning, as in the genotypes
/// Aa and aa, and is kept. 3.0 has the key of 3.
std::string value_key(std::string_view text);

/// Folded, and without spaces and punctuation: one key for bill_length and "Bill Length".
std::string name_key(std::string_view text);

/// The start of a user's text in quotes, fit for one line of a message.
std::string excerpt(std::string_view text);

/// The first few of a list, each with its count if there are `counts`.
std::string excerpts(std::span<const std::string> texts, std::span<const std::size_t> counts = {});

}  // namespace dunlin
