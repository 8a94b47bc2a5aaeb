#include "graph/edge_table.hpp"

#include "base/choice.hpp"
#include "graph/supplied_weights.hpp"

#include <algorithm>
#include <cmath>

namespace dunlin {
namespace {

/// Fractions in a dense matrix, or on a diagonal, are meant as W.
bool looks_like_mixing(const EdgeTable& table) {
  return std::any_of(
      table.entries.begin(), table.entries.end(), [&](const EdgeTable::Entry& entry) {
        return entry.value > 0 && entry.value < 1 && (table.is_dense || entry.row == entry.column);
      });
}

/// Entry (i, j) is an edge from i to j.
Graph graph_of(const EdgeTable& table, bool directed) {
  std::vector<std::vector<int>> lists(table.nodes.size());
  for (const EdgeTable::Entry& entry : table.entries) {
    if (entry.value != 0) lists[entry.row].push_back(entry.column);
  }
  Graph arrows = Graph::of_lists(lists, /*directed=*/true);
  for (int agent = 0; agent < arrows.agents() && table.is_matrix && !directed; ++agent) {
    directed = arrows.sources(agent) != arrows.destinations(agent);
  }
  return directed ? arrows : Graph::of_lists(std::move(lists), /*directed=*/false);
}

}  // namespace

MixingSchedule schedule_of(const EdgeTable& table, std::string_view rule, bool directed) {
  const bool asked = lower_case(rule) == "file";
  if (!asked && (lower_case(rule) != "auto" || !looks_like_mixing(table))) {
    return {graph_of(table, directed), rule};
  }
  if (!table.has_values) refuse("--weights file needs weights, and {} has only edges", table.file);
  return supplied_schedule(table, directed,
                           asked ? "" : "; another rule of --weights would take only its edges");
}

}  // namespace dunlin
