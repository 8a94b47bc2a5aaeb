#pragma once

#include "io/decimal.hpp"
#include "io/line_reader.hpp"

namespace dunlin {

inline constexpr std::size_t most_columns = 1'000'000;

/// Splits a file into records of cells, as RFC 4180 says. Blanks around a cell are dropped. The
/// separator ' ' stands for any run of spaces and tabs.
class RecordReader {
 public:
  RecordReader(const Path& path, char separator, char decimal = '.')
      : lines_(path), separator_(separator), decimals_(decimal == separator ? '\0' : decimal) {}

  const std::string& file() const { return lines_.file(); }

  /// Moves to the next record that is not a blank line, if there is one.
  bool next();

  std::span<const std::string_view> cells() const { return std::span(cells_).first(count_); }

  /// The value of each cell that is a plain number, and NaN for the others.
  std::span<const double> numbers() const { return std::span(numbers_).first(count_); }

  /// Whether the record is a comment, and not a row such as "#N/A,1" or "#ff0000,2".
  bool is_comment(std::optional<std::size_t> width) const {
    return start_ == "# " || (start_.starts_with('#') && width && count_ != width);
  }

  /// Where the record starts, from 1.
  std::size_t line() const { return line_; }

 private:
  void split_plain(std::string_view rest);
  void split_quoted(std::string_view rest);
  bool take_quoted(std::string_view& rest);
  std::string_view take_plain(std::string_view& rest) const;
  bool take_separator(std::string_view& rest) const;
  void set_cell(std::size_t j, std::string_view text);
  void make_room();

  LineReader lines_;
  char separator_;
  DecimalReader decimals_;
  std::size_t line_ = 0;
  std::string start_;  ///< of a line that starts with #
  std::size_t count_ = 0;
  std::vector<std::string_view> cells_;
  std::vector<double> numbers_;
  std::string unquoted_;
  std::vector<std::size_t> ends_;
};

}  // namespace dunlin
