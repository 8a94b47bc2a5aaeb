#include "io/table_layout.hpp"

#include "base/choice.hpp"
#include "io/table_cells.hpp"
#include "io/text.hpp"

#include <cmath>
#include <set>

namespace dunlin {
namespace {

bool is_value(std::string_view cell) {
  return parse_number<double>(cell) || read_quantity(cell) || is_date(cell);
}

std::size_t filled_cells(const SampleRow& row) {
  return row.cells.size() - std::ranges::count(row.cells, "");
}

/// What the rows at the end of the sample, which are data, tell about those at its top.
class Body {
 public:
  explicit Body(const TableSample& sample) : numeric_(sample.width) {
    constexpr std::size_t rows_examined = 50;
    for (const SampleRow& row : sample.rows) {
      if (!row.comment && row.cells.size() == sample.width) rows_.push_back(&row);
    }
    const auto lower = std::span(rows_).last(std::min((rows_.size() + 1) / 2, rows_examined));
    for (std::size_t j = 0; j < sample.width; ++j) {
      std::size_t values = 0;
      std::size_t texts = 0;
      for (const SampleRow* row : lower) {
        if (!means_missing(row->cells[j], true)) ++(is_value(row->cells[j]) ? values : texts);
      }
      numeric_[j] = values > 0 && values >= texts;
      used_ += values + texts > 0 ? 1 : 0;
    }
  }

  bool is_full(const SampleRow& row) const { return 2 * filled_cells(row) > used_; }
  bool has_numbers() const { return std::ranges::count(numeric_, true) > 0; }

  /// What a row has in the columns of numbers.
  struct Contents {
    std::vector<double> numbers;
    std::size_t texts = 0;
  };

  Contents contents(const SampleRow& row) const {
    // R leaves out the name of the first column.
    const std::size_t shift = row.cells.size() + 1 == numeric_.size() && !is_value(row.cells[0]);
    Contents contents;
    for (std::size_t j = shift; j < numeric_.size(); ++j) {
      const std::string_view cell = row.cell(j - shift);
      if (!numeric_[j] || means_missing(cell, true)) continue;
      // A name such as 1st or 2D reads as a number with a unit.
      const auto quantity = read_quantity(cell);
      if (quantity ? quantity->unit.empty() || !parse_number<double>(rows_.back()->cells[j])
                   : is_value(cell)) {
        contents.numbers.push_back(quantity ? quantity->any() : 0);
      } else {
        ++contents.texts;
      }
    }
    return contents;
  }

  bool reads_as_names(const SampleRow& row) const {
    if (!is_full(row) && !(row.cell(0).empty() && filled_cells(row) + 1 == used_)) return false;
    const auto [recurs, stands_out] = among_texts(row);
    if (!has_numbers()) return !recurs;
    const auto [numbers, texts] = contents(row);
    if (texts > numbers.size()) return texts > 1 || !recurs;
    // Names may be numbers in order: pandas' 0, 1, 2, or years, or wavelengths.
    if (numbers.size() < 2 || !ascends(numbers) || recurs) return false;
    const bool hint = texts > 0 || stands_out || (row.cell(0).empty() && counts(numbers));
    if (numbers.size() == 2) return hint && counts(numbers);
    const auto below = contents(*rows_.back()).numbers;
    const auto is_year = [](double number) { return number > 1800 && number < 2100; };
    if (!counts(numbers) || below.empty()) return hint && !ascends(below);
    if (hint || (is_year(numbers[0]) && !is_year(below[0]))) return true;
    return numbers[0] == 0 && !counts(below) && tells_apart(numbers, below);
  }

 private:
  static bool ascends(const std::vector<double>& numbers) {
    return std::ranges::adjacent_find(numbers, std::greater_equal()) == numbers.end();
  }

  static bool counts(const std::vector<double>& numbers) {
    return numbers[0] == std::floor(numbers[0]) &&
           std::ranges::adjacent_find(numbers, [](double a, double b) { return b != a + 1; }) ==
               numbers.end();
  }

  /// A few small whole numbers may well be a row of a table of such.
  static bool tells_apart(const std::vector<double>& names, const std::vector<double>& values) {
    return names.size() > 4 ||
           std::ranges::any_of(values, [](double value) { return value != std::floor(value); });
  }

  /// Whether one of the row's texts recurs below it, and whether one stands above a column whose
  /// own texts recur.
  std::pair<bool, bool> among_texts(const SampleRow& row) const {
    bool recurs = false;
    bool stands_out = false;
    for (std::size_t j = 0; j < numeric_.size(); ++j) {
      if (numeric_[j] || row.cell(j).empty()) continue;
      std::set<std::string_view> texts;
      std::size_t count = 0;
      for (const SampleRow* other : rows_) {
        // Files that were joined repeat their header.
        if (other->line <= row.line || (has_numbers() && other->cells == row.cells)) continue;
        texts.insert(other->cells[j]);
        ++count;
      }
      recurs = recurs || texts.contains(row.cell(j));
      stands_out = stands_out || count >= 5 * texts.size() + 5;
    }
    return {recurs, stands_out};
  }

  std::vector<const SampleRow*> rows_;
  std::vector<bool> numeric_;
  std::size_t used_ = 0;
};

/// numpy.savetxt writes the header as a comment.
SampleRow uncommented(SampleRow row, char separator) {
  row.cells[0] = std::string(trimmed(std::string_view(row.cells[0]).substr(1)));
  if (separator == ' ' && row.cells[0].empty()) row.cells.erase(row.cells.begin());
  return row;
}

bool names_known_columns(const SampleRow& row, const std::optional<Columns>& like) {
  if (!like || !like->named) return false;
  std::set<std::string> known;
  for (const Column& column : like->table) known.insert(name_key(column.name));
  const auto is_known = [&](const std::string& cell) {
    return !cell.empty() && !is_value(cell) && known.contains(name_key(cell));
  };
  return 2 * static_cast<std::size_t>(std::ranges::count_if(row.cells, is_known)) >
         std::min(known.size(), filled_cells(row));
}

/// Of rows of names that touch, the fullest: groups stand above a header, and units below it.
std::optional<std::size_t> find_header(const TableSample& sample, const Body& body,
                                       const ImportRequest& request) {
  constexpr std::size_t most_title_rows = 100;
  const auto& rows = sample.rows;
  if (!request.header.empty()) {
    if (lower_case(request.header) == "none") return std::nullopt;
    const auto line = parse_number<std::size_t>(request.header);
    const auto row = std::ranges::find(rows, line.value_or(0), &SampleRow::line);
    if (row != rows.end()) return row - rows.begin();
    refuse("--header needs 'none' or the number of a line with names, not '{}'", request.header);
  }
  std::optional<std::size_t> header;
  for (std::size_t i = 0, tried = 0; i < rows.size() && tried < most_title_rows; ++i) {
    const SampleRow& row = rows[i];
    if (row.comment) continue;
    ++tried;
    if (row.cells.size() + 1 < sample.width || filled_cells(row) > sample.width) continue;
    if (names_known_columns(row, request.like)) return i;
    if (!body.reads_as_names(row)) {
      if (!body.is_full(row)) continue;
      if (header || i == 0 || !rows[i - 1].comment) break;
      const SampleRow names = uncommented(rows[i - 1], sample.separator);
      const bool fits = names.cells.size() == sample.width && sample.width > 1;
      return fits && body.reads_as_names(names) ? std::optional(i - 1) : std::nullopt;
    }
    const bool touches = header && rows[*header].line + 1 == row.line;
    if (!touches || filled_cells(row) > filled_cells(rows[*header])) header = i;
    if (!body.has_numbers()) break;
  }
  return header;
}

bool reads_as_units(const SampleRow& row, const Body& body) {
  const auto is_short = [](const std::string& cell) {
    return cell.size() <= 6 || cell.starts_with('(') || cell.starts_with('[');
  };
  const auto [numbers, texts] = body.contents(row);
  const bool dashes = std::ranges::count(row.cells, "-") > 0;
  const std::size_t others = filled_cells(row) - texts - std::ranges::count(row.cells, "-");
  return numbers.empty() && others == 0 && (texts > 1 || dashes) &&
         std::ranges::all_of(row.cells, is_short);
}

/// The first row of a table without a header.
std::size_t skip_titles(const TableSample& sample, const Body& body, const Path& input) {
  const auto& rows = sample.rows;
  const auto is_title = [&](const SampleRow& row) {
    const auto [numbers, texts] = body.contents(row);
    if (row.cells.size() != sample.width && texts > 0) return true;
    return row.comment || (!body.is_full(row) && (texts > 0 || numbers.empty()));
  };
  const std::size_t first = std::ranges::find_if_not(rows, is_title) - rows.begin();
  if (first == 0 || first == rows.size() || sample.separator == ' ') return first;
  const SampleRow& above = rows[first - 1];
  const bool decimal_commas = sample.separator == ',' && sample.width == 2 * above.cells.size();
  if (!above.comment && above.line + 1 == rows[first].line &&
      (body.is_full(above) || decimal_commas)) {
    refuse(
        "{}, line {} has {} names, and the rows below it have {} cells; choose --separator, or "
        "--header none",
        input.string(), above.line, above.cells.size(), sample.width);
  }
  return first;
}

/// Drops empty columns at the end, and gives a name, if only "", to each of the others.
void fit_header(TableLayout& layout, const std::string& file) {
  for (const SampleRow& row : layout.rows) {
    for (std::size_t j = layout.width; j < layout.full_width; ++j) {
      if (!row.cell(j).empty()) layout.width = j + 1;
    }
  }
  std::vector<std::string>& header = layout.header;
  if (header.empty()) return;
  if (header.size() + 1 == layout.width) {
    std::set<std::string_view> names;
    for (const SampleRow& row : layout.rows) {
      const double number = parse_number<double>(row.cells[0]).value_or(0);
      if (number == std::floor(number) && names.insert(row.cells[0]).second) continue;
      refuse("{} has {} names in its header, and {} cells in line {}", file, header.size(),
             layout.width, row.line);
    }
    header.insert(header.begin(), "");
  }
  while (!header.empty() && header.back().empty()) header.pop_back();
  layout.width = std::max(layout.width, header.size());
  header.resize(layout.width);
}

}  // namespace

TableLayout find_layout(const ImportRequest& request) {
  TableSample sample = sample_table(request);
  const Body body(sample);
  auto& rows = sample.rows;
  TableLayout layout{.separator = sample.separator, .full_width = sample.width};
  const auto header = find_header(sample, body, request);
  std::size_t first = header ? *header + 1 : 0;
  if (header) {
    const SampleRow& names = rows[*header];
    layout.header = (names.comment ? uncommented(names, sample.separator) : names).cells;
    if (!body.contents(names).numbers.empty() && !names.comment && request.header.empty()) {
      layout.remarks.push_back(fmt::format(
          "took the numbers in line {} as names (--header none makes them data)", names.line));
    }
    if (first + 1 < rows.size() && reads_as_units(rows[first], body)) {
      layout.remarks.push_back(fmt::format("skipped the units in line {}", rows[first++].line));
    }
  } else {
    first = skip_titles(sample, body, request.input);
  }
  const auto titles = std::span(rows).first(header.value_or(first));
  if (const auto title = std::ranges::find(titles, false, &SampleRow::comment);
      title != titles.end()) {
    layout.remarks.push_back(fmt::format("skipped what stands above line {}, such as {}",
                                         titles.back().line + 1, excerpt(title->cells[0])));
  }
  for (SampleRow& row : std::span(rows).subspan(first)) {
    if (!row.comment && (row.cells != layout.header || sample.width == 1))
      layout.rows.push_back(std::move(row));
  }
  if (layout.rows.empty()) refuse("{} holds no rows of data", request.input.string());
  fit_header(layout, request.input);
  return layout;
}

}  // namespace dunlin
