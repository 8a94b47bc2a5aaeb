#include "io/table_layout.hpp"

#include "base/choice.hpp"
#include "io/table_body.hpp"
#include "io/text.hpp"

#include <cmath>
#include <set>

namespace dunlin {
namespace {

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
std::optional<std::size_t> find_header(const TableSample& sample, const TableBody& body,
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

bool reads_as_units(const SampleRow& row, const TableBody& body) {
  const auto is_short = [](const std::string& cell) {
    return cell.size() <= 6 || cell.starts_with('(') || cell.starts_with('[');
  };
  const auto [numbers, texts] = body.contents(row);
  const bool dashes = std::ranges::contains(row.cells, "-");
  const std::size_t others = filled_cells(row) - texts - std::ranges::count(row.cells, "-");
  return numbers.empty() && others == 0 && (texts > 1 || dashes) &&
         std::ranges::all_of(row.cells, is_short);
}

/// The first row of a table without a header.
std::size_t skip_titles(const TableSample& sample, const TableBody& body, const Path& input) {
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
  const TableBody body(sample);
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
  if (first < rows.size()) layout.body_line = rows[first].line;
  for (SampleRow& row : std::span(rows).subspan(first)) {
    if (!row.comment && (row.cells != layout.header || sample.width == 1))
      layout.rows.push_back(std::move(row));
  }
  if (layout.rows.empty()) refuse("{} holds no rows of data", request.input.string());
  fit_header(layout, request.input);
  for (const Column& column :
       request.like ? std::span(request.like->table) : std::span<const Column>()) {
    for (const std::string_view category : column.categories) {
      if (may_be_footer({&category, 1}, 1)) layout.total_categories.push_back(lower_case(category));
    }
  }
  return layout;
}

}  // namespace dunlin
