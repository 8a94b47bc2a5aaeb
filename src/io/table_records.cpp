#include "io/table_records.hpp"

#include "base/fail.hpp"
#include "io/text.hpp"

namespace dunlin {

std::optional<std::string_view> RecordReader::next_line() {
  while (const auto line = lines_.next()) {
    if (trimmed(*line).empty()) continue;
    line_ = lines_.number();
    start_ = line->substr(0, line->starts_with('#') ? 2 : 0);
    return text_ = *line;
  }
  return std::nullopt;
}

std::vector<std::string_view>& RecordReader::split() {
  cells_.clear();
  // A quote in a comment opens nothing.
  if (text_.find('"') != std::string_view::npos && start_ != "# ") {
    split_quoted();
    return cells_;
  }
  std::string_view rest = text_;
  do {
    cells_.push_back(take_plain(rest));
    require_few_cells(cells_.size());
  } while (take_separator(rest));
  return cells_;
}

void RecordReader::split_quoted() {
  unquoted_.clear();
  ends_.clear();
  std::string_view rest = text_;
  do {
    if (!take_quoted(rest)) unquoted_ += take_plain(rest);
    ends_.push_back(unquoted_.size());
    require_few_cells(ends_.size());
  } while (take_separator(rest));
  std::size_t start = 0;
  for (const std::size_t end : ends_) {
    cells_.push_back(trimmed(std::string_view(unquoted_).substr(start, end - start)));
    start = end;
  }
}

bool RecordReader::take_quoted(std::string_view& rest) {
  const auto pads = [&](char c) { return is_blank(c) && (c != separator_ || c == ' '); };
  while (!rest.empty() && pads(rest[0])) rest.remove_prefix(1);
  if (!rest.starts_with('"')) return false;
  rest.remove_prefix(1);
  const std::size_t first_line = lines_.number();
  const auto refuse_unclosed = [&] {
    refuse("{}, line {}: a quote opens a cell, and none closes it", file(), first_line);
  };
  while (true) {
    const std::size_t quote = rest.find('"');
    unquoted_ += rest.substr(0, quote);
    if (quote == std::string_view::npos) {
      const auto line = lines_.next();
      if (!line || unquoted_.size() > most_line_bytes) refuse_unclosed();
      unquoted_ += '\n';
      rest = line.value_or("");
      continue;
    }
    rest.remove_prefix(quote + 1);
    if (!rest.starts_with('"')) break;
    unquoted_ += '"';
    rest.remove_prefix(1);
  }
  if (separator_ == ' ' && (rest.empty() || is_blank(rest[0]))) return true;
  // As in: "Weird" Al. Over several lines, it is rather a stray quote that has swallowed rows.
  const std::string_view tail = take_plain(rest);
  if (!tail.empty() && lines_.number() > first_line) refuse_unclosed();
  unquoted_ += tail;
  return true;
}

std::string_view RecordReader::take_plain(std::string_view& rest) const {
  if (separator_ == ' ') return take_word(rest);
  const std::string_view cell = rest.substr(0, rest.find(separator_));
  rest.remove_prefix(cell.size());
  return trimmed(cell);
}

bool RecordReader::take_separator(std::string_view& rest) const {
  if (separator_ == ' ') rest = trimmed(rest);
  if (rest.empty()) return false;
  if (separator_ != ' ') rest.remove_prefix(1);
  return true;
}

void RecordReader::require_few_cells(std::size_t count) const {
  if (count <= most_columns) return;
  refuse("{}, line {}: a table may have {} columns at most", file(), line_, most_columns);
}

}  // namespace dunlin
