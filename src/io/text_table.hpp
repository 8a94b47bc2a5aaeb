#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace dunlin {

/// A line of a small table as people type it or spreadsheets save it.
struct TextRow {
  std::size_t line = 0;  ///< from 1
  std::vector<std::string> cells;
};

/// The rows that hold something, without comments after # or %. Cells are parted by tabs,
/// semicolons, bars, commas or spaces, as in the last row. Quotes and brackets are dropped.
std::vector<TextRow> split_table(std::string_view text);

/// Also with a decimal comma, or as a fraction such as 1/3.
std::optional<double> cell_number(std::string_view cell);

}  // namespace dunlin
