#include "base/fail.hpp"
#include "io/graph_formats.hpp"
#include "io/text.hpp"

#include <algorithm>
#include <cmath>
#include <set>

namespace dunlin {
namespace {

bool is_text(const std::string& cell) { return !cell_number(cell); }

EdgeTable empty_matrix(const std::string& file, double size, int first_number) {
  require_node_count(size, file);
  EdgeTable table{.file = file, .is_matrix = true, .has_values = true};
  for (int i = 0; i < size; ++i) table.nodes.push_back(std::to_string(first_number + i));
  return table;
}

int index_at(const TextRow& row, std::size_t column, const EdgeTable& table) {
  const double index = number_at(row, column, table.file);
  if (index >= 1 && index <= static_cast<double>(table.nodes.size()) &&
      index == std::floor(index)) {
    return static_cast<int>(index) - 1;
  }
  refuse("{}, line {}: {} is not a node from 1 to {}", table.file, row.line, index,
         table.nodes.size());
}

/// Column after column, and of a symmetric matrix only the lower triangle.
void read_array(std::span<const TextRow> rows, bool symmetric, EdgeTable& table) {
  EdgeTable::Entry entry;
  for (const TextRow& row : rows) {
    require_cells(row, 1, table.file);
    table.entries.push_back({entry.row, entry.column, number_at(row, 0, table.file), row.line});
    if (++entry.row < std::ssize(table.nodes)) continue;
    ++entry.column;
    entry.row = symmetric ? entry.column : 0;
  }
}

/// Two or three columns may be a few edges too. They are not if they could be a matrix's.
bool reads_as_edges(const EdgeTable& table) {
  const std::size_t size = table.nodes.size();
  if (size > 3) return false;
  bool binary = true;
  bool adjacency = true;
  for (const EdgeTable::Entry& entry : table.entries) {
    if (entry.column < 2 && entry.value != std::floor(entry.value)) return false;
    binary = binary && (entry.value == 0 || entry.value == 1);
    const double mirror = table.entries[entry.column * size + entry.row].value;
    adjacency = adjacency && entry.value == (entry.row == entry.column ? 0 : mirror);
  }
  return !binary && (!adjacency || size == 2);
}

/// Whether each row starts with the name that the header has above its diagonal.
bool has_row_names(const TextRow& header, std::span<const TextRow> body) {
  if (header.cells.size() < body.size()) return false;
  if (header.cells.size() > body.size() && !is_text(header.cells[0])) return false;
  std::set<std::string> names;
  for (const TextRow& row : body) {
    if (row.cells.empty() || !names.insert(row.cells[0]).second) return false;
    if (std::fmod(cell_number(row.cells[0]).value_or(0), 1) != 0) return false;
  }
  return std::equal(body.rbegin(), body.rend(), header.cells.rbegin(),
                    [](const TextRow& row, const std::string& name) {
                      return folded(row.cells[0]) == folded(name);
                    });
}

/// Whether a row above a square of numbers is a title or a header, and not more of the numbers.
bool is_heading(const TextRow& row, std::size_t size) {
  if (row.cells.size() < std::min<std::size_t>(size, 2) ||
      std::any_of(row.cells.begin(), row.cells.end(), is_text))
    return true;
  for (std::size_t j = 0; j < row.cells.size(); ++j) {
    if (cell_number(row.cells[j]) != *cell_number(row.cells[0]) + static_cast<double>(j))
      return false;
  }
  return size > 2 && row.cells.size() == size;
}

}  // namespace

EdgeTable parse_matrix_market(std::span<const TextRow> rows, std::string_view banner,
                              const std::string& file) {
  if (banner.contains("complex") || banner.contains("skew"))
    refuse("{} must hold a real matrix, general or symmetric", file);
  while (rows.size() > 1 && !rows[0].cells.empty() && is_text(rows[0].cells[0]))
    rows = rows.subspan(1);
  const bool array = banner.contains("array");
  const bool symmetric = banner.contains("symmetric") || banner.contains("hermitian");
  require_cells(rows[0], array ? 2 : 3, file);
  const double size = number_at(rows[0], 0, file);
  if (number_at(rows[0], 1, file) != size) refuse("{} is not a square matrix", file);
  EdgeTable table = empty_matrix(file, size, 1);
  table.is_dense = array;
  table.has_values = !banner.contains("pattern");
  const double promised =
      !array ? number_at(rows[0], 2, file) : size * (symmetric ? (size + 1) / 2 : size);
  rows = rows.subspan(1);
  if (promised != static_cast<double>(rows.size())) {
    refuse("{} should have {} entries, and has {}", file, promised, rows.size());
  }
  if (array) read_array(rows, symmetric, table);
  for (const TextRow& row : rows.first(array ? 0 : rows.size())) {
    require_cells(row, table.has_values ? 3 : 2, file);
    table.entries.push_back({index_at(row, 0, table), index_at(row, 1, table),
                             table.has_values ? number_at(row, 2, file) : 1, row.line});
  }
  for (std::size_t k = 0; symmetric && k < rows.size(); ++k) {
    const auto [row, column, value, line] = table.entries[k];
    table.entries.push_back({column, row, value, line});
  }
  return table;
}

std::optional<EdgeTable> parse_dense_matrix(std::span<const TextRow> rows,
                                            const std::string& file) {
  const std::size_t width = rows.back().cells.size();
  const bool named = width > 2 && rows.size() >= width &&
                     has_row_names(rows[rows.size() - width], rows.last(width - 1));
  const std::size_t size = named ? width - 1 : width;
  if (size == 0 || rows.size() < size) return std::nullopt;
  const auto body = rows.last(size);
  if (!named && rows.size() > size && !is_heading(rows[rows.size() - size - 1], size))
    return std::nullopt;
  EdgeTable table = empty_matrix(file, static_cast<double>(size), 0);
  table.is_dense = true;
  const std::size_t skip = named ? 1 : 0;
  for (int i = 0; i < std::ssize(body); ++i) {
    const TextRow& row = body[i];
    if (row.cells.size() != width) return std::nullopt;
    if (named) table.nodes[i] = row.cells[0];
    for (int j = 0; j < std::ssize(body); ++j) {
      if (is_text(row.cells[skip + j]) && size <= 3 && !named) return std::nullopt;
      table.entries.push_back({i, j, number_at(row, skip + j, file), row.line});
    }
  }
  if (!named && reads_as_edges(table)) return std::nullopt;
  return table;
}

}  // namespace dunlin
