#include "io/text_table.hpp"

#include "base/choice.hpp"
#include "io/table_cells.hpp"
#include "io/text.hpp"

#include <algorithm>
#include <cmath>

namespace dunlin {
namespace {

std::string_view stripped(std::string_view text, std::string_view chaff) {
  text.remove_prefix(std::min(text.find_first_not_of(chaff), text.size()));
  return text.substr(0, text.find_last_not_of(chaff) + 1);
}

/// networkx ends an edge with a dictionary, of which only the weight matters.
std::string weight_in(std::string_view dictionary) {
  constexpr std::string_view key = "'weight':";
  const std::size_t start = dictionary.find(key);
  if (start == std::string_view::npos) return "1";
  dictionary.remove_prefix(start + key.size());
  dictionary = dictionary.substr(0, dictionary.find_first_of(",})"));
  // NumPy's numbers print as np.float64(0.3).
  return std::string(trimmed(dictionary.substr(dictionary.find('(') + 1)));
}

std::string_view content_of(std::string_view line) {
  const std::string_view inside = stripped(line, " \t,;|\"'()[]");
  if (inside.empty() || inside[0] == '%' || inside.starts_with("```")) return {};
  if (lower_case(inside.substr(0, 5)) == "sep=") return {};
  const std::string_view start = inside.substr(0, inside.find_first_of(" \t,;|\""));
  if (start.starts_with('#') && means_missing(start, /*among_numbers=*/false)) return line;
  line = line.substr(0, line.find('#'));
  return stripped(line, " \t,;|\"'()[]").empty() ? std::string_view() : line;
}

/// A comma between digits is a decimal one if spaces part the cells, as in "0,5 0,5".
char separator_of(std::string_view line) {
  line = trimmed(line.substr(0, line.find('{')));
  for (const char separator : {';', '|'}) {
    if (line.contains(separator)) return separator;
  }
  const auto has = [&](std::string_view part) { return line.contains(part); };
  if (has(", ") || has(" ,") || has(",\t") || has("\",") || has(",\"")) return ',';
  const bool has_words = std::any_of(
      line.begin(), line.end(), [](unsigned char c) { return c != 'e' && c != 'E' && c > '@'; });
  if (has("\t")) return has_words ? '\t' : ' ';
  return has(",") && (!has(" ") || has_words) ? ',' : ' ';
}

std::vector<std::string> cells_of(std::string_view line, char separator) {
  const std::size_t brace = std::min(line.find('{'), line.size());
  std::vector<std::string> cells;
  bool quoted = false;
  for (std::size_t i = 0, first = 0; i <= brace; ++i) {
    if (i < brace && line[i] == '"') quoted = !quoted;
    if (i < brace && (quoted || (line[i] != separator && (separator != ' ' || line[i] != '\t'))))
      continue;
    const std::string_view cell = stripped(line.substr(first, i - first), " \t\"'()[]");
    if (!cell.empty() || separator != ' ') cells.emplace_back(cell);
    first = i + 1;
  }
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
  if (brace < line.size()) cells.push_back(weight_in(line.substr(brace)));
  return cells;
}

}  // namespace

std::vector<TextRow> split_table(std::string_view text) {
  if (text.starts_with(byte_order_mark)) text.remove_prefix(byte_order_mark.size());
  std::vector<std::pair<std::size_t, std::string_view>> lines;
  for (std::size_t number = 1; !text.empty(); ++number) {
    const std::size_t end = std::min(text.find_first_of("\r\n"), text.size());
    if (const auto line = content_of(text.substr(0, end)); !line.empty())
      lines.emplace_back(number, line);
    text.remove_prefix(std::min(end + (text.substr(end, 2) == "\r\n" ? 2 : 1), text.size()));
  }
  std::vector<TextRow> rows;
  rows.reserve(lines.size());
  const char separator = lines.empty() ? ' ' : separator_of(lines.back().second);
  for (const auto& [number, line] : lines) rows.push_back({number, cells_of(line, separator)});
  return rows;
}

std::optional<double> cell_number(std::string_view cell) {
  if (const std::size_t bar = cell.find('/'); bar != std::string_view::npos) {
    const auto top = parse_number<double>(cell.substr(0, bar));
    const auto bottom = parse_number<double>(cell.substr(bar + 1));
    return top && bottom ? std::optional(*top / *bottom) : std::nullopt;
  }
  std::string text(cell.substr(cell.starts_with('+') ? 1 : 0));
  std::replace(text.begin(), text.end(), ',', '.');
  return parse_number<double>(text);
}

}  // namespace dunlin
