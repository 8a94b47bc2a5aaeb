#pragma once

#include "graph/edge_table.hpp"

namespace dunlin {

/// The table's values as W. It must meet Definition 2.1 of arXiv 2403.11565: symmetric, not
/// negative, a positive diagonal, and rows that sum to 1. If `directed`, the columns must sum to 1
/// instead. A refusal names the entry, and ends with `advice`.
MixingSchedule supplied_schedule(const EdgeTable& table, bool directed, std::string_view advice);

}  // namespace dunlin
