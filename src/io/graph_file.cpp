#include "io/graph_file.hpp"

#include "base/choice.hpp"
#include "io/graph_formats.hpp"

namespace dunlin {

std::string read_graph_text(const Path& path) {
  constexpr std::size_t most_bytes = 128 << 20;
  std::error_code not_regular;
  if (std::filesystem::file_size(path, not_regular) > most_bytes && !not_regular) {
    refuse("{} is larger than a graph file may be, which is {} MB", path.string(),
           most_bytes >> 20);
  }
  std::string text = read_file(path);
  if (text.contains('\0')) {
    refuse("{} is not UTF-8 text; unpack it, or save it as that", path.string());
  }
  return text;
}

EdgeTable parse_graph(std::string_view text, const std::string& file) {
  const std::vector<TextRow> rows = split_table(text);
  if (rows.empty()) refuse("{} holds no edges", file);
  const std::string head = lower_case(text.substr(0, 4096));
  if (const std::size_t start = head.find("%matrixmarket"); start != std::string::npos) {
    return parse_matrix_market(rows, head.substr(start, head.find_first_of("\r\n", start) - start),
                               file);
  }
  if (has_edge_header(rows)) return parse_edge_list(rows, file);
  if (auto matrix = parse_dense_matrix(rows, file)) return *matrix;
  return parse_edge_list(rows, file);
}

double number_at(const TextRow& row, std::size_t column, const std::string& file) {
  const auto value = cell_number(row.cells.at(column));
  if (value && std::isfinite(*value)) return *value;
  refuse("{}, line {}: '{:.40}' is not a number", file, row.line, row.cells[column]);
}

void require_cells(const TextRow& row, std::size_t count, const std::string& file) {
  if (row.cells.size() == count) return;
  refuse("{}, line {}: expected {} values, and found {}", file, row.line, count, row.cells.size());
}

void require_node_count(double count, const std::string& file) {
  if (count >= 1 && count <= most_nodes && count == std::floor(count)) return;
  refuse("{} has {} nodes, and a graph has from 1 to {}", file, count, most_nodes);
}

}  // namespace dunlin
