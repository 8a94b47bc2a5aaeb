#include "io/parsed_table.hpp"

#include "base/choice.hpp"
#include "io/table_rows.hpp"
#include "io/text.hpp"

#include <ranges>

namespace dunlin {
namespace {

std::vector<std::string_view> sampled_cells(const TableLayout& layout, std::size_t j) {
  return {std::from_range,
          std::views::transform(layout.rows, [j](const SampleRow& row) { return row.cell(j); })};
}

Conventions conventions_of(const ImportRequest& request, const TableLayout& layout,
                           const TablePlan& plan) {
  Conventions conventions{.decimal_given = !request.decimal.empty(),
                          .doubts_points = layout.separator == ';',
                          .missing_words = listed_words(plan.columns.na),
                          .fixed_columns = plan.fixed};
  if (!request.dates.empty()) {
    conventions.dates =
        choose<std::string>("dates", request.dates, {{"dmy", "dmy"}, {"mdy", "mdy"}});
  }
  if (conventions.decimal_given) {
    conventions.decimal = choose<char>("decimal", request.decimal,
                                       {{"point", '.'}, {"comma", ','}, {".", '.'}, {",", ','}});
    return conventions;
  }
  bool points = false;
  bool commas = false;
  for (const TablePlan::Source& source : plan.sources) {
    const char mark = decimal_mark_of(sampled_cells(layout, source.cell));
    points = points || mark == '.';
    commas = commas || mark == ',';
  }
  if (points != commas) conventions.decimal = points ? '.' : ',';
  return conventions;
}

/// Reads every row into the store, and returns the readers, which know the texts.
std::vector<ColumnReader> read_rows(const ImportRequest& request, TableLayout& layout,
                                    const TablePlan& plan, Conventions& conventions,
                                    ParsedTable& table) {
  const auto refuse_at = [&](const Error& error, std::size_t line, std::size_t place) {
    const std::size_t k = plan.sources[place].column;
    refuse("{}, line {}, column {}: {}{}{}", request.input.string(), line,
           excerpt(table.columns.table[k].name), error.what(),
           request.like && k == table.columns.label ? "; --no-label leaves the labels out" : "",
           line == layout.rows[0].line && layout.header.empty()
               ? fmt::format(" (--header {} takes it as a name)", line)
               : "");
  };
  const std::size_t count = plan.sources.size();
  std::vector<ColumnReader> readers;
  readers.reserve(count);
  for (const auto& [column, cell, role] : plan.sources) {
    try {
      readers.emplace_back(table.columns.table[column], role, sampled_cells(layout, cell),
                           conventions);
    } catch (const Error& error) {
      refuse("{}, column {}: {}", request.input.string(), excerpt(table.columns.table[column].name),
             error.what());
    }
  }
  std::vector<char> is_plain;
  is_plain.reserve(count);
  for (const ColumnReader& reader : readers)
    is_plain.push_back(reader.takes_plain_numbers() ? 1 : 0);
  const auto add_row = [&](std::size_t line, std::span<const std::string_view> cells,
                           std::span<const double> numbers) {
    const std::span<double> row = table.rows.add_row();
    std::size_t place = 0;
    try {
      for (; place < count; ++place) {
        const std::size_t j = plan.sources[place].cell;
        const bool plain = is_plain[place] != 0 && !std::isnan(numbers[j]);
        row[place] = plain ? numbers[j] : readers[place].read(cells[j]);
      }
    } catch (const Error& error) {
      refuse_at(error, line, place);
    }
    row[count] = static_cast<double>(line);
  };
  visit_rows(request.input, layout, conventions.plain_decimal(), add_row);
  table.rows.flush();
  if (table.rows.rows() == 0) refuse("{} holds no rows of data", request.input.string());
  return readers;
}

/// A new column gets its categories and means. One of the training data keeps them, but for the
/// label, which may gain classes.
ParsedTable::Field settle(ParsedTable& table, std::size_t k, std::size_t place,
                          const ColumnReader& reader, bool fixed) {
  Column& column = table.columns.table[k];
  const RowStore::Summary& summary = table.rows.summary(place);
  const auto filled = static_cast<double>(table.rows.rows() - summary.missing);
  const std::size_t known = column.categories.size();
  ParsedTable::Field field{k, place, reader.spellings().merge_into(column, table.remarks),
                           reader.doubts_na()};
  if (fixed && column.categories.size() > known) {
    const bool label = k == table.columns.label;
    table.remarks.push_back(
        fmt::format("the training data had no {} in {}{}",
                    excerpts(std::span(column.categories).subspan(known)), excerpt(column.name),
                    label ? "" : "; there, all of that column's features are 0"));
    if (!label) column.categories.resize(known);
  }
  column.means.resize(column.width());
  if (fixed) return field;
  if (column.kind != Column::Kind::category) column.means = {summary.sum / filled};
  const std::vector<std::size_t> counts = reader.spellings().counts();
  for (std::size_t i = 0; i < counts.size(); ++i) {
    column.means[field.categories[i]] += static_cast<double>(counts[i]) / filled;
  }
  return field;
}

/// Says what became of the columns that are not plain numbers.
class Findings {
 public:
  void add(const std::string& what, const Column& column) {
    auto entry = std::ranges::find(groups_, what, &Group::first);
    if (entry == groups_.end()) entry = groups_.insert(entry, {what, {}});
    entry->second.push_back(column.name);
  }

  void append_to(std::vector<std::string>& remarks) const {
    for (const auto& [what, names] : groups_) remarks.push_back(what + ": " + excerpts(names));
  }

 private:
  using Group = std::pair<std::string, std::vector<std::string>>;
  std::vector<Group> groups_;
};

void settle_columns(const TablePlan& plan, std::span<const ColumnReader> readers,
                    ParsedTable& table) {
  Findings findings;
  table.columns.features = 0;
  for (std::size_t place = 0; place < readers.size(); ++place) {
    const std::size_t k = plan.sources[place].column;
    Column& column = table.columns.table[k];
    const bool label = k == table.columns.label;
    const std::size_t filled = table.rows.rows() - table.rows.summary(place).missing;
    const bool free_text = readers[place].is_free_text(filled);
    if (label && filled == 0) {
      if (plan.fixed) continue;
      refuse("the label's column, {}, is empty; choose --label or --no-label",
             excerpt(column.name));
    }
    if (!label && !plan.fixed && (free_text || filled == 0)) {
      findings.add(free_text ? "left out, as names or free text (--categorical keeps them)"
                             : "left out, as empty",
                   column);
      column = {column.name, Column::Kind::unused};
      continue;
    }
    ParsedTable::Field field = settle(table, k, place, readers[place], plan.fixed);
    if (column.kind == Column::Kind::date) findings.add("as days since 1970", column);
    if (column.kind == Column::Kind::number && !readers[place].unit().empty()) {
      findings.add("as numbers, without " + excerpt(readers[place].unit()), column);
    }
    if (!label && !plan.fixed && column.categories.size() == 1 && filled == table.rows.rows()) {
      findings.add("left out, as the same text in every row", column);
      column = {column.name, Column::Kind::unused};
      continue;
    }
    if (label) {
      table.label = std::move(field);
      continue;
    }
    if (column.kind == Column::Kind::category) findings.add("a feature for each category", column);
    table.columns.features += column.width();
    table.features.push_back(std::move(field));
  }
  findings.append_to(table.remarks);
}

}  // namespace

ParsedTable parse_table(const ImportRequest& request, const Path& neighbour) {
  TableLayout layout = find_layout(request);
  TablePlan plan = plan_table(request, layout);
  if (!request.na.empty()) plan.columns.na = request.na;
  Conventions conventions = conventions_of(request, layout, plan);
  ParsedTable table{std::move(plan.columns), RowStore(plan.sources.size() + 1, neighbour)};
  const std::vector<ColumnReader> readers = read_rows(request, layout, plan, conventions, table);
  table.remarks = std::move(layout.remarks);
  settle_columns(plan, readers, table);
  return table;
}

}  // namespace dunlin
