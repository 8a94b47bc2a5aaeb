#pragma once

#include "graph/edge_table.hpp"
#include "io/files.hpp"

namespace dunlin {

inline constexpr int most_nodes = 100'000;

/// Refuses a file over the limit, or one that is not text.
std::string read_graph_text(const Path& path);

/// An edge list, a dense matrix or MatrixMarket, whichever the text is. `file` is for messages.
EdgeTable parse_graph(std::string_view text, const std::string& file);

}  // namespace dunlin
