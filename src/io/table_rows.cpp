#include "io/table_rows.hpp"

#include "base/choice.hpp"
#include "io/table_cells.hpp"
#include "io/text.hpp"

namespace dunlin {
namespace {

using Cells = std::span<const std::string_view>;

bool all_empty(Cells cells) { return std::ranges::all_of(cells, &std::string_view::empty); }

bool repeats_header(Cells cells, const TableLayout& layout) {
  const auto& header = layout.header;
  return header.size() > 1 && cells.size() >= header.size() && cells[1] == header[1] &&
         std::ranges::equal(cells.first(header.size()), header);
}

/// Where the first column holds text, "# 2" may be a category.
bool could_be_row(Cells cells, const TableLayout& layout) {
  const SampleRow& first = layout.rows[0];
  if (cells.size() != layout.full_width || cells.size() < 2 || is_date(first.cell(0))) return false;
  for (std::size_t j = 0; j < cells.size(); ++j) {
    const bool fits = j > 0 && (read_quantity(cells[j]) || means_missing(cells[j], true));
    if (read_quantity(first.cell(j)) && !fits) return false;
  }
  return !first.cell(0).empty();
}

void require_width(std::size_t line, Cells cells, const TableLayout& layout, const Path& path) {
  const bool enough = cells.size() >= layout.width;
  if (enough && all_empty(cells.subspan(layout.width))) return;
  refuse("{}, line {}: {} cell{}, where the table has {}{}", path.string(), line, cells.size(),
         cells.size() == 1 ? "" : "s", layout.width,
         enough ? "; a cell with the separator in it needs double quotes" : "");
}

}  // namespace

bool may_be_footer(Cells cells, std::size_t width) {
  constexpr std::string_view sums[] = {"total", "totals", "grand total", "sum", "mean", "average"};
  constexpr std::size_t longest = 12;
  std::string_view word = cells[0];
  // One word in a row of full width is rather a sample whose other cells are missing.
  if (width > 1 && all_empty(cells.subspan(1)) && !read_quantity(word) && !is_date(word) &&
      (cells.size() < width || word.find_first_of(" :") != std::string_view::npos)) {
    return true;
  }
  if (word.size() < 3 || word.size() > longest || word[0] < 'A') return false;
  if (word.ends_with(':')) word.remove_suffix(1);
  return std::ranges::contains(sums, lower_case(word));
}

void visit_rows(const Path& path, TableLayout& layout, char decimal, const RowVisitor& visit) {
  constexpr std::size_t most_footer_rows = 100;
  std::vector<SampleRow> footer;
  bool footer_is_data = false;
  const auto visit_footer = [&] {
    for (const SampleRow& row : footer) {
      const std::vector<std::string_view> cells(row.cells.begin(), row.cells.end());
      require_width(row.line, cells, layout, path);
      visit(row.line, cells, std::vector<double>(cells.size(), NAN));
    }
    // So a class may be called "total".
    footer_is_data = footer_is_data || !footer.empty();
    footer.clear();
  };
  RecordReader records(path, layout.separator, decimal);
  while (records.next()) {
    const Cells cells = records.cells();
    if (records.line() < layout.body_line) continue;
    if (records.is_comment(layout.full_width)) {
      if (!could_be_row(cells, layout)) continue;
      refuse("{}, line {} may be a comment or a row; remove it, or put {} in double quotes",
             path.string(), records.line(), excerpt(cells[0]));
    }
    // In a table of one column, "" is how a missing cell differs from an empty line.
    if (all_empty(cells) && (cells.size() > 1 || layout.width > 1)) continue;
    if (repeats_header(cells, layout)) continue;
    if (!footer_is_data && footer.size() < most_footer_rows && may_be_footer(cells, layout.width) &&
        !std::ranges::contains(layout.total_categories, lower_case(cells[0]))) {
      footer.push_back({records.line(), {cells.begin(), cells.end()}});
      continue;
    }
    visit_footer();
    require_width(records.line(), cells, layout, path);
    visit(records.line(), cells, records.numbers());
  }
  if (footer.empty()) return;
  layout.remarks.push_back(fmt::format("skipped the footer from line {}, {}", footer[0].line,
                                       excerpt(footer[0].cells[0])));
}

}  // namespace dunlin
