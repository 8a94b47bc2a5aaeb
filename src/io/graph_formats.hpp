#pragma once

#include "io/graph_file.hpp"
#include "io/text_table.hpp"

#include <span>

// The formats behind parse_graph, and the checks that they share.

namespace dunlin {

/// `banner` is the first line, in lower case.
EdgeTable parse_matrix_market(std::span<const TextRow> rows, std::string_view banner,
                              const std::string& file);

/// Nothing unless the rows end in a square of numbers that is no edge list.
std::optional<EdgeTable> parse_dense_matrix(std::span<const TextRow> rows, const std::string& file);

/// Whether a row names its columns as source and target, from and to, or the like.
bool has_edge_header(std::span<const TextRow> rows);

EdgeTable parse_edge_list(std::span<const TextRow> rows, const std::string& file);

double number_at(const TextRow& row, std::size_t column, const std::string& file);
void require_cells(const TextRow& row, std::size_t count, const std::string& file);
void require_node_count(double count, const std::string& file);

}  // namespace dunlin
