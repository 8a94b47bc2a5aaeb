#pragma once

#include "io/line_reader.hpp"

namespace dunlin {

inline constexpr std::size_t most_columns = 1'000'000;

/// Splits a file into records of cells, as RFC 4180 says. Blanks around a cell are dropped. The
/// separator ' ' stands for any run of spaces and tabs.
class RecordReader {
 public:
  RecordReader(const Path& path, char separator) : lines_(path), separator_(separator) {}

  const std::string& file() const { return lines_.file(); }

  /// Moves to the next line that is not blank, and returns it unsplit.
  std::optional<std::string_view> next_line();

  /// The record that starts on that line. Its cells are valid until the next call of `next_line`.
  std::vector<std::string_view>& split();

  /// Whether the split record is a comment, and not a row such as "#N/A,1" or "#ff0000,2".
  bool is_comment(std::optional<std::size_t> width) const {
    return start_ == "# " || (start_.starts_with('#') && width && cells_.size() != width);
  }

  /// Where the record starts, from 1.
  std::size_t line() const { return line_; }

 private:
  void split_quoted();
  bool take_quoted(std::string_view& rest);
  std::string_view take_plain(std::string_view& rest) const;
  bool take_separator(std::string_view& rest) const;
  void require_few_cells(std::size_t count) const;

  LineReader lines_;
  char separator_;
  std::size_t line_ = 0;
  std::string_view text_;
  std::string start_;  ///< outlives `text_`
  std::vector<std::string_view> cells_;
  std::string unquoted_;
  std::vector<std::size_t> ends_;
};

}  // namespace dunlin
