#include "base/choice.hpp"
#include "io/table_cells.hpp"
#include "io/table_layout.hpp"
#include "io/table_records.hpp"
#include "io/text.hpp"

#include <map>

namespace dunlin {
namespace {

constexpr std::size_t rows_tried = 100;

std::vector<SampleRow> first_rows(const Path& path, char separator, std::size_t most_rows,
                                  std::optional<std::size_t> width = {}) {
  constexpr std::size_t least_rows = 3;
  constexpr std::size_t most_bytes = 8'000'000;
  RecordReader records(path, separator);
  std::vector<SampleRow> rows;
  for (std::size_t bytes = 0, filled = 0; filled < most_rows;) {
    if (bytes > most_bytes && rows.size() >= least_rows) break;
    if (!records.next()) break;
    const auto cells = records.cells();
    if (std::ranges::all_of(cells, &std::string_view::empty)) continue;
    rows.push_back({records.line(), {cells.begin(), cells.end()}, records.is_comment(width)});
    for (const std::string_view cell : cells) bytes += cell.size() + sizeof(std::string);
    filled += rows.back().comment ? 0 : 1;
  }
  return rows;
}

/// How well a separator fits.
struct Fit {
  std::size_t width = 1;
  std::size_t rows = 0;  ///< of that width
  double numeric = 0;    ///< the share of their cells that are numbers
};

Fit fit_of(const std::vector<SampleRow>& all) {
  std::vector<const SampleRow*> rows;
  std::map<std::size_t, std::size_t> counts;
  for (const SampleRow& row : all) {
    if (row.comment) continue;
    rows.push_back(&row);
    ++counts[row.cells.size()];
  }
  Fit fit;
  for (const auto& [width, count] : counts) {
    if (width > 1 && count >= fit.rows) fit = {width, count};
  }
  const auto fits = [&](const SampleRow* row) { return row->cells.size() == fit.width; };
  const auto below_titles = rows.end() - std::ranges::find_if(rows, fits);
  if (2 * fit.rows < static_cast<std::size_t>(below_titles) + (fit.rows < 2 ? 1 : 0)) return {};
  const auto is_number = [](const std::string& cell) {
    const auto quantity = read_quantity(cell);
    return quantity && quantity->unit.empty();
  };
  const SampleRow& last = **std::find_if(rows.rbegin(), rows.rend(), fits);
  fit.numeric = static_cast<double>(std::ranges::count_if(last.cells, is_number)) /
                static_cast<double>(fit.width);
  return fit;
}

/// That which gives the most rows one width. Texts hold spaces too, so those must give numbers.
char likeliest_separator(const Path& path) {
  const auto fit_with = [&](char separator) {
    try {
      return fit_of(first_rows(path, separator, rows_tried));
    } catch (const Error&) {
      return Fit{};  // With the right separator, the fault shows again.
    }
  };
  char separator = ',';
  Fit best;
  for (const char candidate : {'\t', ';', '|', ','}) {
    const Fit fit = fit_with(candidate);
    if (fit.rows <= best.rows) continue;
    best = fit;
    separator = candidate;
  }
  if (best.numeric == 1) return separator;
  const Fit spaces = fit_with(' ');
  const bool better = spaces.numeric >= 0.75 && spaces.numeric > best.numeric;
  return spaces.rows > 0 && (best.rows == 0 || (better && spaces.rows >= best.rows)) ? ' '
                                                                                     : separator;
}

char separator_for(const ImportRequest& request) {
  const std::string& given = request.separator;
  if (given.size() == 1 && given != "\"") return given[0];
  if (!given.empty()) {
    return choose<char>(
        "separator", given,
        {{"comma", ','}, {"semicolon", ';'}, {"tab", '\t'}, {"\\t", '\t'}, {"space", ' '}});
  }
  // Excel's way to name it.
  const std::string first = lower_case(LineReader(request.input).next().value_or("").substr(0, 6));
  if (first.size() == 5 && first.starts_with("sep=")) return first[4];
  return likeliest_separator(request.input);
}

}  // namespace

TableSample sample_table(const ImportRequest& request) {
  constexpr std::size_t most_rows = 1000;
  TableSample sample{.separator = separator_for(request)};
  sample.width = fit_of(first_rows(request.input, sample.separator, rows_tried)).width;
  sample.rows = first_rows(request.input, sample.separator, most_rows, sample.width);
  if (!sample.rows.empty() && lower_case(sample.rows[0].cells[0]).starts_with("sep=")) {
    sample.rows.erase(sample.rows.begin());
  }
  while (sample.rows.size() > 2) {
    const std::vector<std::string>& last = sample.rows.back().cells;
    if (!may_be_footer(std::vector<std::string_view>(last.begin(), last.end()), sample.width))
      break;
    sample.rows.pop_back();
  }
  return sample;
}

}  // namespace dunlin
