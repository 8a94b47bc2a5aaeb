#include "io/column_reader.hpp"

#include "base/choice.hpp"
#include "io/table_cells.hpp"
#include "io/text.hpp"

#include <map>
#include <set>

namespace dunlin {
namespace {

constexpr std::size_t most_guessed_categories = 1000;
constexpr std::size_t most_categories = 100'000;
constexpr std::size_t most_category_bytes = 1000;
constexpr std::size_t most_text_bytes = 200'000'000;

/// A currency that some cell has, or another unit that most have.
std::string common_unit(std::span<const std::string_view> cells) {
  std::map<std::string, std::size_t> counts;
  for (const std::string_view cell : cells) {
    if (parse_number<double>(cell)) continue;
    if (const auto quantity = read_quantity(cell)) ++counts[quantity->unit];
  }
  for (const auto& [unit, count] : counts) {
    if (is_currency(unit) || 4 * count > 3 * cells.size()) return unit;
  }
  return {};
}

/// A few texts among numbers are mistakes, for the user to look at. Many are part of a code, such
/// as 2, 3, 4, 5more or the numbers of tickets.
Column::Kind kind_of(std::span<const std::string_view> cells, const std::string& unit) {
  constexpr std::size_t few = 5;
  std::size_t dates = 0;
  std::size_t texts = 0;
  std::set<std::string_view> different_texts;
  std::set<std::string_view> different_numbers;
  for (const std::string_view cell : cells) {
    const auto quantity = parse_number<double>(cell) ? Quantity{} : read_quantity(cell);
    if (quantity && (quantity->unit.empty() || quantity->unit == unit)) {
      if (different_numbers.size() <= 2 * few) different_numbers.insert(cell);
    } else if (is_date(cell)) {
      ++dates;
    } else {
      ++texts;
      different_texts.insert(cell);
    }
  }
  if (2 * dates > cells.size()) return Column::Kind::date;
  const bool many = texts >= few && 10 * texts >= cells.size();
  const bool is_code = different_texts.size() >= 4 * few || different_numbers.size() <= 2 * few;
  return different_numbers.empty() || (is_code && (many || 2 * texts > cells.size()))
             ? Column::Kind::category
             : Column::Kind::number;
}

}  // namespace

char decimal_mark_of(std::span<const std::string_view> cells) {
  std::size_t points = 0;
  std::size_t commas = 0;
  for (const std::string_view cell : cells) {
    if (cell.find_first_of(".,") == std::string_view::npos) continue;
    const auto quantity = read_quantity(cell);
    if (quantity && !quantity->with_comma) ++points;
    if (quantity && !quantity->with_point) ++commas;
    if (points + commas > 20) break;
  }
  if (points + commas == 0) return 0;
  return points >= commas ? '.' : ',';
}

ColumnReader::ColumnReader(Column& column, Role role, std::span<const std::string_view> sample,
                           Conventions& conventions)
    : column_(column), conventions_(conventions), role_(role) {
  if (role == Role::categories) column.kind = Column::Kind::category;
  decided_ = column.kind == Column::Kind::category;
  std::vector<std::string_view> cells(sample.begin(), sample.end());
  std::erase_if(cells, [&](std::string_view cell) { return is_missing(cell, true); });
  if (!decided_ && !cells.empty()) decide(cells);
}

void ColumnReader::decide(std::span<const std::string_view> cells) {
  decided_ = true;
  unit_ = common_unit(cells);
  if (role_ != Role::known) column_.kind = kind_of(cells, unit_);
  if (column_.kind == Column::Kind::number) choose_number_format(cells);
  if (column_.kind == Column::Kind::date) choose_date_format(cells);
}

void ColumnReader::choose_number_format(std::span<const std::string_view> cells) {
  decimal_ = conventions_.decimal_given ? '\0' : decimal_mark_of(cells);
  if (decimal_ == 0) decimal_ = conventions_.decimal;
  // The training data decides only what suits this file's separator.
  const char usual = conventions_.doubts_points ? ',' : '.';
  if (decimal_ == 0 && column_.format.starts_with(usual)) decimal_ = usual;
  if (role_ != Role::known) {
    if (decimal_ != 0) column_.format = decimal_;
    if (!unit_.empty()) column_.format += ' ' + unit_;
    return;
  }
  const std::size_t space = column_.format.find(' ');
  if (space == std::string::npos || unit_.empty()) return;
  if (const std::string known = column_.format.substr(space + 1); folded(known) != folded(unit_)) {
    refuse("its numbers are in {}, and the training data's were in {}", excerpt(unit_),
           excerpt(known));
  }
}

bool ColumnReader::takes_plain_numbers() const {
  const auto is_number = [](const std::string& word) { return read_quantity(word).has_value(); };
  return decided_ && column_.kind == Column::Kind::number && unit_ != "%" &&
         (decimal_ == conventions_.decimal || decimal_ == conventions_.plain_decimal()) &&
         std::ranges::none_of(conventions_.missing_words, is_number);
}

void ColumnReader::choose_date_format(std::span<const std::string_view> cells) {
  std::vector<std::string_view> best;
  std::ptrdiff_t most = 0;
  for (const std::string_view pattern : date_patterns()) {
    const auto count = std::ranges::count_if(
        cells, [&](std::string_view cell) { return read_date(cell, pattern).has_value(); });
    if (count > most) best.clear();
    if (count >= most) best.push_back(pattern);
    most = std::max(most, count);
  }
  const std::string& order = conventions_.dates;
  const auto preferred = std::ranges::find_if(best, [&](std::string_view pattern) {
    return order.empty() ? pattern == column_.format : pattern[1] == order[0];
  });
  if (preferred == best.end() && most > 0 && best.size() > 1) {
    refuse("{} may have the day or the month first; say which with --dates dmy or mdy",
           excerpt(cells[0]));
  }
  pattern_ = preferred == best.end() ? best[0] : *preferred;
  if (role_ != Role::known) column_.format = pattern_;
}

bool ColumnReader::is_missing(std::string_view cell, bool among_numbers) const {
  if (std::ranges::contains(conventions_.missing_words, cell)) return true;
  if (among_numbers) return means_missing(cell, true);
  if (role_ == Role::categories) return cell.empty();
  return means_missing(cell, false) && !std::ranges::contains(column_.categories, cell);
}

double ColumnReader::read(std::string_view cell) {
  if (column_.kind == Column::Kind::category) return read_text(cell);
  if (is_missing(cell, true)) return NAN;
  if (!decided_) {
    decide({&cell, 1});
    return read(cell);
  }
  if (column_.kind == Column::Kind::number) return read_number(cell);
  if (const auto days = read_date(cell, pattern_)) return *days;
  refuse("{} is not a date like the others; correct it, or {}", excerpt(cell),
         conventions_.fixed_columns ? "count it as missing with --na" : "--ignore the column");
}

double ColumnReader::read_number(std::string_view cell) const {
  const auto quantity = read_quantity(cell);
  const bool bare = quantity && quantity->unit.empty() && (unit_ != "%" || quantity->any() == 0);
  if (!quantity || (quantity->unit != unit_ && !bare)) {
    if (!tidy_text(cell)) refuse("it is not UTF-8 text; {}", save_as_utf8);
    refuse("{} is not a finite number{}; correct it, {}", excerpt(cell),
           unit_.empty() ? "" : " in " + excerpt(unit_),
           conventions_.fixed_columns
               ? "or count it as missing with --na"
               : "count it as missing with --na, or give the column to --categorical or --ignore");
  }
  const auto& [with_point, with_comma, unit] = *quantity;
  if (decimal_ != 0) {
    if (const auto value = decimal_ == '.' ? with_point : with_comma) return *value;
    refuse("{} has another decimal mark than the {} of the others; correct it, or give --decimal",
           excerpt(cell), decimal_ == '.' ? "point" : "comma");
  }
  const bool trusted = !conventions_.doubts_points && !cell.contains(',');
  if (!with_point || !with_comma || with_point == with_comma || trusted) return quantity->any();
  refuse("{} may be {} or {}; say which with --decimal point or comma", excerpt(cell), *with_point,
         *with_comma);
}

double ColumnReader::read_text(std::string_view cell) {
  Spellings::Use* use = overflowed_ ? nullptr : spellings_.find(cell);
  if (use == nullptr) {
    if (overflowed_ || is_missing(cell, false)) {
      if (cell == "NA" && !std::ranges::contains(conventions_.missing_words, cell))
        doubts_na_ = role_ != Role::known;
      return NAN;
    }
    const bool guessed = role_ == Role::feature;
    overflowed_ = cell.size() > most_category_bytes ||
                  spellings_.size() == (guessed ? most_guessed_categories : most_categories);
    if (overflowed_ && guessed) return NAN;
    constexpr std::size_t entry_bytes = 80;
    if (!overflowed_) conventions_.text_bytes += cell.size() + entry_bytes;
    if (overflowed_ || conventions_.text_bytes > most_text_bytes) {
      refuse("a column may have {} categories of {} bytes, and all together {} MB", most_categories,
             most_category_bytes, most_text_bytes / 1'000'000);
    }
    use = &spellings_.add(cell);
  }
  ++use->count;
  return static_cast<double>(use->number);
}

bool ColumnReader::is_free_text(std::size_t filled_cells) const {
  constexpr std::size_t always_categories = 20;
  return role_ == Role::feature && (overflowed_ || (spellings_.size() > always_categories &&
                                                    2 * spellings_.size() > filled_cells));
}

}  // namespace dunlin
