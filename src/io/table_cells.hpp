#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

// What one cell of a table says.

namespace dunlin {

/// Empty, NA, a spreadsheet's error and the like. Among numbers, so are a dash and "None".
bool means_missing(std::string_view cell, bool among_numbers);

/// A number as people write it: 1,234.5 or 1.234,5; (7) or 7- for −7; $5, 5% or 5 kg.
struct Quantity {
  std::optional<double> with_point;  ///< its value if the decimal mark is a point
  std::optional<double> with_comma;
  std::string unit = {};

  /// One of the two, whichever there is.
  double any() const { return with_point.value_or(with_comma.value_or(0)); }
};

std::optional<Quantity> read_quantity(std::string_view cell);

bool is_currency(std::string_view unit);

/// The spellings of a date that are read, as strptime's patterns.
std::span<const std::string_view> date_patterns();

/// Days since 1970 of a date, with a time of day and an offset from UTC if those follow.
std::optional<double> read_date(std::string_view cell, std::string_view pattern);

/// Whether any pattern reads it.
bool is_date(std::string_view cell);

}  // namespace dunlin
