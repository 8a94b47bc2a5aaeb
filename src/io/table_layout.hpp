#pragma once

#include "io/importer.hpp"

namespace dunlin {

/// A row near the top of a table.
struct SampleRow {
  std::size_t line = 0;
  std::vector<std::string> cells;
  bool comment = false;  ///< it starts with #, and is no row of the table

  /// Empty beyond the last.
  std::string_view cell(std::size_t j) const {
    return j < cells.size() ? cells[j] : std::string_view();
  }
};

/// The first rows that hold something, split as they are most likely meant.
struct TableSample {
  char separator = ',';
  std::size_t width = 0;  ///< that of most rows
  std::vector<SampleRow> rows = {};
};

TableSample sample_table(const ImportRequest& request);

/// Whether a row would be a note or the totals, if no data came after it.
bool may_be_footer(std::span<const std::string_view> cells, std::size_t width);

struct TableLayout {
  char separator = ',';
  std::size_t width = 0;                 ///< without empty columns at the end
  std::size_t full_width = 0;            ///< with them
  std::vector<std::string> header = {};  ///< a name or "" for each column, if there is a header
  std::vector<SampleRow> rows = {};      ///< the first rows of data, at least one
  std::size_t body_line = 0;             ///< the first below the header and the titles
  std::vector<std::string> total_categories = {};  ///< the training data's that read like a total
  std::vector<std::string> remarks = {};
};

/// Tells titles, the header and the data apart.
TableLayout find_layout(const ImportRequest& request);

}  // namespace dunlin
