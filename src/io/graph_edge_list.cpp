#include "base/choice.hpp"
#include "io/graph_formats.hpp"
#include "io/table_cells.hpp"
#include "io/text.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <map>
#include <set>

namespace dunlin {
namespace {

struct EdgeColumns {
  std::size_t from = 0;
  std::size_t to = 1;
  std::optional<std::size_t> weight = {};
  bool named = false;
};

std::optional<std::size_t> column_named(const TextRow& row,
                                        std::initializer_list<std::string_view> names) {
  for (std::size_t j = 0; j < row.cells.size(); ++j) {
    if (std::ranges::contains(names, lower_case(row.cells[j]))) return j;
  }
  return std::nullopt;
}

/// Whether one of the first two cells of the first row is a node of a later one.
bool starts_with_edge(std::span<const TextRow> rows) {
  const auto nodes = [](const TextRow& row) {
    return std::span(row.cells).first(std::min<std::size_t>(row.cells.size(), 2));
  };
  if (rows[0].cells.size() != rows.back().cells.size()) return false;
  return std::any_of(rows.begin() + 1, rows.end(), [&](const TextRow& row) {
    return std::ranges::find_first_of(nodes(row), nodes(rows[0])) != nodes(row).end();
  });
}

/// Drops a header with names that we know, and whatever stands above it.
EdgeColumns take_header(std::span<const TextRow>& rows) {
  constexpr std::size_t most_title_rows = 20;
  for (std::size_t i = 0; i < std::min(rows.size(), most_title_rows); ++i) {
    if (starts_with_edge(rows.subspan(i))) break;
    const auto from = column_named(rows[i], {"source", "from", "src", "sender", "node1", "u"});
    const auto to = column_named(
        rows[i], {"target", "to", "dst", "dest", "destination", "receiver", "node2", "v"});
    if (!from || !to || rows[i].cells.size() > rows.back().cells.size() + 4) continue;
    const EdgeColumns columns{*from, *to, column_named(rows[i], {"weight", "w", "value"}), true};
    if (i + 1 < rows.size() && rows[i + 1].cells.size() <= std::max(*from, *to)) continue;
    rows = rows.subspan(i + 1);
    return columns;
  }
  return {};
}

/// Above numbered nodes, rows that start with a word are titles. Above named ones, rows of another
/// length.
void drop_titles(std::span<const TextRow>& rows) {
  const auto is_number = [](const TextRow& row) {
    return !row.cells.empty() && cell_number(row.cells[0]);
  };
  const TextRow& last = rows.back();
  const auto is_title = [&](const TextRow& row) {
    if (row.cells.size() < 2) return true;
    return is_number(last) ? !is_number(row) && !starts_with_edge(rows)
                           : row.cells.size() != last.cells.size();
  };
  while (rows.size() > 1 && is_title(rows[0])) rows = rows.subspan(1);
}

/// 7, 07 and 7.0 are one node. Numbers are ordered by value, and then names with 2 before 10.
struct Node {
  std::optional<double> number;
  std::string name;
  std::string key = {};  ///< the same for all spellings of the name

  bool operator<(const Node& other) const {
    if (number || other.number) return number.value_or(HUGE_VAL) < other.number.value_or(HUGE_VAL);
    return strverscmp(key.c_str(), other.key.c_str()) < 0;
  }
};

Node node_at(const TextRow& row, std::size_t column, const std::string& file) {
  if (column >= row.cells.size() || row.cells[column].empty()) {
    refuse("{}, line {}: an edge needs two nodes", file, row.line);
  }
  const std::string& cell = row.cells[column];
  auto number = cell_number(cell);
  if (!number) number = cell_number(folded(cell));
  if (!number || !std::isfinite(*number)) {
    const bool beside_number = std::ranges::any_of(row.cells, [](const std::string& other) {
      return std::isfinite(cell_number(other).value_or(NAN));
    });
    if (beside_number && means_missing(cell, /*among_numbers=*/false)) {
      refuse("{}, line {}: a node is missing ({})", file, row.line, cell);
    }
    return {{}, cell, value_key(cell)};
  }
  if (*number != std::floor(*number)) {
    refuse("{}, line {}: {} is no node's number, and the file is not a square matrix either", file,
           row.line, cell);
  }
  return {number, fmt::format("{:.0f}", *number)};
}

/// A first row "n m" or "n n m" above m edges of n nodes counts them.
void drop_counts(std::span<const TextRow>& rows, const std::string& file) {
  const std::vector<std::string>& cells = rows[0].cells;
  if (rows.size() < 2 || !(cells.size() == 2 || (cells.size() == 3 && cells[0] == cells[1])))
    return;
  const auto listed = static_cast<double>(rows.size() - 1);
  const auto edges = cell_number(cells.back());
  if (edges != listed && edges != listed / 2) return;
  std::set<std::string> nodes;
  bool changes_nothing = cells[0] == cells[1];
  for (const TextRow& row : rows.subspan(1)) {
    if (row.cells.size() < 2) return;
    nodes.insert({row.cells[0], row.cells[1]});
    changes_nothing |= std::minmax(row.cells[0], row.cells[1]) == std::minmax(cells[0], cells[1]);
  }
  if (cell_number(cells[0]) != static_cast<double>(nodes.size())) return;
  // A ring or a path that is listed backwards starts like that too.
  const bool fits_in =
      (nodes.contains(cells[0]) && nodes.contains(cells[1])) || rows[1].cells[0] == cells[1];
  if (fits_in && !changes_nothing && cells.size() == rows[1].cells.size()) {
    refuse(
        "{}, line {} may be an edge, or count the nodes and edges; move it down, or put # before "
        "it",
        file, rows[0].line);
  }
  rows = rows.subspan(1);
}

void require_even_rows(std::span<const TextRow> rows, const std::string& file) {
  const std::size_t width = rows.back().cells.size();
  for (const TextRow& row : rows) require_cells(row, width, file);
  if (width <= 3) return;
  refuse(
      "{} has {} rows of {} values: neither a square matrix, nor edges of two nodes and a weight",
      file, rows.size(), width);
}

}  // namespace

bool has_edge_header(std::span<const TextRow> rows) { return take_header(rows).named; }

EdgeTable parse_edge_list(std::span<const TextRow> rows, const std::string& file) {
  EdgeColumns columns = take_header(rows);
  if (rows.empty()) refuse("{} holds no edges", file);
  if (!columns.named) {
    drop_titles(rows);
    drop_counts(rows, file);
    require_even_rows(rows, file);
    if (rows[0].cells.size() == 3) columns.weight = 2;
  }
  std::map<Node, int> ranks;
  for (const TextRow& row : rows) {
    for (const std::size_t column : {columns.from, columns.to}) ranks[node_at(row, column, file)];
  }
  require_node_count(static_cast<double>(ranks.size()), file);
  EdgeTable table{.file = file, .has_values = columns.weight.has_value()};
  for (auto& [node, rank] : ranks) {
    rank = static_cast<int>(table.nodes.size());
    table.nodes.push_back(node.name);
  }
  for (const TextRow& row : rows) {
    if (columns.weight >= row.cells.size())
      refuse("{}, line {}: the weight is missing", file, row.line);
    table.entries.push_back({ranks.at(node_at(row, columns.from, file)),
                             ranks.at(node_at(row, columns.to, file)),
                             columns.weight ? number_at(row, *columns.weight, file) : 1, row.line});
  }
  return table;
}

}  // namespace dunlin
