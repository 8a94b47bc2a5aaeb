#pragma once

#include "io/table_layout.hpp"
#include "io/table_records.hpp"

#include <functional>

namespace dunlin {

/// Gets a row's line, at least `width` cells, and their values where they are plain numbers.
using RowVisitor =
    std::function<void(std::size_t, std::span<const std::string_view>, std::span<const double>)>;

/// Streams a table's rows of data. Passes over empty rows, comments, repeats of the header, and the
/// notes and totals at its end, on which it adds a remark.
void visit_rows(const Path& path, TableLayout& layout, char decimal, const RowVisitor& visit);

}  // namespace dunlin
