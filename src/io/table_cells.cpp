#include "io/table_cells.hpp"

#include "base/choice.hpp"
#include "io/text.hpp"

#include <array>
#include <chrono>
#include <cmath>
#include <ctime>

namespace dunlin {
namespace {

constexpr std::array<std::string_view, 7> currencies{"$", "€", "£", "¥", "₹", "₩", "R$"};

bool take_prefix(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text = trimmed(text.substr(prefix.size()));
  return true;
}

std::string_view take_any_of(std::string_view& text, std::string_view characters) {
  const std::string_view taken = text.substr(0, text.find_first_not_of(characters));
  text.remove_prefix(taken.size());
  return taken;
}

std::string with_plain_signs(std::string_view cell) {
  constexpr std::pair<std::string_view, char> signs[] = {
      {"\u00a0", ' '}, {"\u202f", ' '}, {"\u2009", ' '}, {"\u2212", '-'}, {"\u2019", '\''}};
  std::string text(cell);
  for (const auto& [sign, plain] : signs) {
    for (std::size_t i = 0; (i = text.find(sign, i)) != std::string::npos;) {
      text.replace(i, sign.size(), 1, plain);
    }
  }
  return text;
}

/// Groups have three digits, or in India two but for the last.
bool is_grouped_well(std::string_view whole) {
  const std::string_view first = take_any_of(whole, "0123456789");
  if (whole.empty()) return true;
  if (first.empty() || first.size() > 3 || first[0] == '0') return false;
  const char mark = whole[0];
  while (whole.starts_with(mark)) {
    whole.remove_prefix(1);
    const std::size_t digits = take_any_of(whole, "0123456789").size();
    if (digits != 3 && (digits != 2 || mark != ',' || whole.empty())) return false;
  }
  return whole.empty();
}

std::optional<double> value_with(char mark, std::string_view digits, const std::string& exponent,
                                 bool negative) {
  const std::string_view whole = digits.substr(0, digits.find(mark));
  if (!is_grouped_well(whole)) return std::nullopt;
  std::string text = negative ? "-" : "";
  std::ranges::copy_if(whole, std::back_inserter(text), is_digit);
  if (whole.size() < digits.size()) (text += '.') += digits.substr(whole.size() + 1);
  return parse_number<double>(text + exponent);
}

/// Fortran writes D for E.
std::string take_exponent(std::string_view& text) {
  if (text.empty() || !std::string_view("eEdD").contains(text[0])) return {};
  std::string_view rest = text.substr(1);
  const std::string sign(take_any_of(rest, "+-"));
  const std::string digits(take_any_of(rest, "0123456789"));
  if (digits.empty()) return {};
  text = rest;
  return "e" + sign + digits;
}

bool is_unit(std::string_view text) {
  constexpr std::size_t most_bytes = 12;
  if (text.empty()) return true;
  return text.size() <= most_bytes && std::ranges::none_of(text, is_digit) &&
         (text[0] == '%' || text[0] == '$' ||
          std::ispunct(static_cast<unsigned char>(text[0])) == 0);
}

/// In seconds, of "T13:05:59.25+01:00" or " 1:05 PM".
std::optional<double> time_of_day(std::string_view text) {
  const auto number = [&](std::string_view characters = "0123456789") {
    return parse_number<double>(take_any_of(text, characters)).value_or(NAN);
  };
  if (text.empty()) return 0;
  if (!take_prefix(text, "T") && !take_prefix(text, " ")) return std::nullopt;
  double hours = number();
  double minutes = take_prefix(text, ":") ? number() : NAN;
  const double seconds = take_prefix(text, ":") ? number("0123456789.") : 0;
  if (!(hours <= 24 && minutes < 60 && seconds < 61)) return std::nullopt;
  text = trimmed(text);
  if (take_prefix(text, "AM") || take_prefix(text, "am")) hours = std::fmod(hours, 12);
  if (take_prefix(text, "PM") || take_prefix(text, "pm")) hours = std::fmod(hours, 12) + 12;
  if (const bool east = take_prefix(text, "+"); east || take_prefix(text, "-")) {
    const std::size_t length = text.size();
    const double first = number();
    const double offset = length - text.size() > 2
                              ? std::floor(first / 100) * 60 + std::fmod(first, 100)
                              : first * 60 + (take_prefix(text, ":") ? number() : 0);
    if (!(offset < 24 * 60)) return std::nullopt;
    minutes -= east ? offset : -offset;
  }
  if (!text.empty() && text != "Z" && text != "UTC") return std::nullopt;
  return (hours * 60 + minutes) * 60 + seconds;
}

}  // namespace

bool means_missing(std::string_view cell, bool among_numbers) {
  const auto among = [](std::string_view text, std::initializer_list<std::string_view> words) {
    return std::ranges::contains(words, text);
  };
  if (among(cell, {"", "NA", "N/A", "n/a", "<NA>", "NaN", "nan", "NaT", "NULL", "null", "\\N", "?",
                   "#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!"})) {
    return true;
  }
  return among_numbers && cell.size() < 8 &&
         among(lower_case(cell), {"-", "--", "–", "—", ".", "..", "na", "n/a", "n.a.", "nan",
                                  "-nan", "null", "none", "missing"});
}

bool is_currency(std::string_view unit) { return std::ranges::contains(currencies, unit); }

std::optional<Quantity> read_quantity(std::string_view cell) {
  constexpr std::size_t most_bytes = 400;
  if (cell.size() > most_bytes) return std::nullopt;
  const std::string plain = with_plain_signs(cell);
  std::string_view text = trimmed(plain);
  bool negative = text.size() > 2 && text.starts_with('(') && text.ends_with(')');
  if (negative) text = trimmed(text.substr(1, text.size() - 2));
  if (!take_prefix(text, "+")) negative = negative || take_prefix(text, "-");
  std::string_view unit;
  for (const std::string_view currency : currencies) {
    if (unit.empty() && take_prefix(text, currency)) unit = currency;
  }
  negative = negative || (!unit.empty() && take_prefix(text, "-"));
  const std::string_view digits = trimmed(take_any_of(text, "0123456789.,' "));
  const std::string exponent = take_exponent(text);
  negative = negative || take_prefix(text, "-");
  text = trimmed(text);
  if (unit.empty() ? !is_unit(text) : !text.empty()) return std::nullopt;
  Quantity quantity{value_with('.', digits, exponent, negative),
                    value_with(',', digits, exponent, negative),
                    std::string(unit.empty() ? text : unit)};
  if (!quantity.with_point && !quantity.with_comma) return std::nullopt;
  return quantity;
}

std::span<const std::string_view> date_patterns() {
  static constexpr std::string_view patterns[] = {"%Y-%m-%d", "%Y/%m/%d",  "%Y.%m.%d", "%d.%m.%Y",
                                                  "%d/%m/%Y", "%m/%d/%Y",  "%d-%m-%Y", "%m-%d-%Y",
                                                  "%d/%m/%y", "%m/%d/%y",  "%d %b %Y", "%d-%b-%Y",
                                                  "%d-%b-%y", "%b %d, %Y", "%b %d %Y"};
  return patterns;
}

std::optional<double> read_date(std::string_view cell, std::string_view pattern) {
  namespace chrono = std::chrono;
  constexpr std::size_t least_bytes = 6;
  constexpr std::size_t most_bytes = 48;
  constexpr int least_year = 1000;  // %Y takes the 01 of 01/02/03 too
  if (cell.size() < least_bytes || cell.size() > most_bytes) return std::nullopt;
  const std::string text(cell);
  std::tm parts{};
  const char* rest = strptime(text.c_str(), std::string(pattern).c_str(), &parts);
  if (rest == nullptr || parts.tm_year + 1900 < least_year) return std::nullopt;
  const auto day = chrono::year(parts.tm_year + 1900) / (parts.tm_mon + 1) / parts.tm_mday;
  const auto seconds = time_of_day(rest);
  if (!day.ok() || !seconds) return std::nullopt;
  return static_cast<double>(chrono::sys_days(day).time_since_epoch().count()) + *seconds / 86'400;
}

bool is_date(std::string_view cell) {
  return std::ranges::any_of(date_patterns(),
                             [&](auto pattern) { return read_date(cell, pattern).has_value(); });
}

}  // namespace dunlin
