#include "io/table_records.hpp"

#include "base/fail.hpp"
#include "io/text.hpp"

namespace dunlin {

bool RecordReader::next() {
  while (const auto text = lines_.next()) {
    if (trimmed(*text).empty()) continue;
    line_ = lines_.number();
    start_ = text->substr(0, text->starts_with('#') ? 2 : 0);
    count_ = 0;
    // A quote in a comment opens nothing.
    const bool quoted = text->contains('"') && start_ != "# ";
    quoted ? split_quoted(*text) : split_plain(*text);
    return true;
  }
  return false;
}

// Reading a number finds the end of its cell too. Local copies stay in registers.
void RecordReader::split_plain(std::string_view rest) {
  DecimalReader decimals = decimals_;
  const char separator = separator_;
  std::size_t count = 0;
  for (bool more = true; more; ++count) {
    if (count == cells_.size()) make_room();
    std::string_view after = rest;
    const double number = decimals.take(after);
    if (!std::isnan(number) && after.size() > 1 && after[0] == separator &&
        (separator != ' ' || !is_blank(after[1]))) {
      cells_[count] = {rest.begin(), after.begin()};
      numbers_[count] = number;
      rest = {after.data() + 1, after.size() - 1};
      continue;
    }
    std::string_view slow = rest;
    set_cell(count, take_plain(slow));
    more = take_separator(slow);
    rest = slow;
  }
  count_ = count;
  decimals_ = decimals;
}

void RecordReader::split_quoted(std::string_view rest) {
  unquoted_.clear();
  ends_.clear();
  do {
    if (ends_.size() == cells_.size()) make_room();
    if (!take_quoted(rest)) unquoted_ += take_plain(rest);
    ends_.push_back(unquoted_.size());
  } while (take_separator(rest));
  std::size_t start = 0;
  for (const std::size_t end : ends_) {
    set_cell(count_++, trimmed(std::string_view(unquoted_).substr(start, end - start)));
    start = end;
  }
}

void RecordReader::set_cell(std::size_t j, std::string_view text) {
  cells_[j] = text;
  const double number = decimals_.take(text);
  numbers_[j] = text.empty() ? number : NAN;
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

void RecordReader::make_room() {
  if (cells_.size() == most_columns) {
    refuse("{}, line {}: a table may have {} columns at most", file(), line_, most_columns);
  }
  cells_.resize(std::min(2 * cells_.size() + 1, most_columns));
  numbers_.resize(cells_.size());
}

}  // namespace dunlin
