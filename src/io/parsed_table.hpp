#pragma once

#include "io/row_store.hpp"
#include "io/table_plan.hpp"

namespace dunlin {

/// A table whose every row has been read, and whose columns are settled.
struct ParsedTable {
  /// A column that is used.
  struct Field {
    std::size_t column = 0;                    ///< in `columns.table`
    std::size_t place = 0;                     ///< in a stored row
    std::vector<std::size_t> categories = {};  ///< of its texts; past the last if unseen
    bool doubts_na = false;                    ///< as its reader does
  };

  Columns columns;
  RowStore rows;  ///< each ends with its line in the file
  std::vector<Field> features = {};
  std::optional<Field> label = {};
  std::vector<std::string> remarks = {};
};

/// Its rows are stored beside `neighbour`.
ParsedTable parse_table(const ImportRequest& request, const Path& neighbour);

}  // namespace dunlin
