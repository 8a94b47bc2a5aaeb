#pragma once

#include "io/column_reader.hpp"
#include "io/table_layout.hpp"

namespace dunlin {

/// Which columns of a file are read, and as what.
struct TablePlan {
  struct Source {
    std::size_t column = 0;  ///< in `columns.table`
    std::size_t cell = 0;    ///< in a row of the file
    ColumnReader::Role role = ColumnReader::Role::feature;
  };

  Columns columns;
  std::vector<Source> sources = {};  ///< in the order of `columns.table`
  bool fixed = false;                ///< whether the features are those of another file
};

/// Finds the label and leaves out identifiers, or matches the columns to those of `request.like`.
TablePlan plan_table(const ImportRequest& request, TableLayout& layout);

/// The words of an option that takes several, parted by commas or given several times.
std::vector<std::string> listed_words(std::string_view option);

}  // namespace dunlin
