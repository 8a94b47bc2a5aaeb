#include "io/metrics_file.hpp"

#include "base/choice.hpp"

#include <fmt/ranges.h>

#include <cmath>
#include <sstream>
#include <utility>

namespace dunlin {
namespace {

std::vector<std::string> cells_of(const std::string& line) {
  std::vector<std::string> cells;
  std::istringstream stream(line.substr(0, line.find('\r')));
  for (std::string cell; std::getline(stream, cell, ',');) cells.push_back(cell);
  return cells;
}

/// The bytes of the header and of the whole rows up to step `done`.
std::size_t length_up_to(const Path& path, std::int64_t done) {
  std::ifstream file(path);
  std::string line;
  if (done == 0 || !std::getline(file, line) || file.eof()) return 0;
  const std::vector<std::string> names = cells_of(line);
  const auto counts_steps = [](const auto& name) { return name == "step" || name == "iteration"; };
  const std::size_t column = std::find_if(names.begin(), names.end(), counts_steps) - names.begin();
  if (column == names.size()) return 0;
  std::size_t length = line.size() + 1;
  for (; std::getline(file, line) && !file.eof(); length += line.size() + 1) {
    const std::vector<std::string> cells = cells_of(line);
    if (cells.size() != names.size()) break;
    if (parse_number<std::int64_t>(cells[column]).value_or(done + 1) > done) break;
  }
  return length;
}

}  // namespace

MetricsFile::MetricsFile(Path path, std::int64_t done)
    : path_(std::move(path)), file_(path_, std::ios::app) {
  if (!file_) cannot_write(path_);
  std::filesystem::resize_file(path_, length_up_to(path_, done));
  std::ifstream kept(path_);
  if (std::string header; std::getline(kept, header)) names_ = cells_of(header);
}

void MetricsFile::append(const Metrics& row) {
  std::string text;
  if (names_.empty()) {
    for (const Metric& metric : row) names_.push_back(metric.name);
    text = fmt::format("{}\n", fmt::join(names_, ","));
  }
  std::vector<std::string> values(names_.size());
  for (const Metric& metric : row) {
    const auto column = std::find(names_.begin(), names_.end(), metric.name);
    if (column == names_.end()) continue;
    values[column - names_.begin()] =
        std::visit([](auto value) { return fmt::to_string(value); }, metric.value);
  }
  text += fmt::format("{}\n", fmt::join(values, ","));
  if (!(file_ << text << std::flush)) cannot_write(path_);
}

void MetricsFile::sync() const {
  if (!sync_to_disk(path_)) cannot_write(path_);
}

MetricsTable read_metrics(const Path& path, const std::function<bool(std::size_t)>& wanted) {
  if (!std::filesystem::is_regular_file(path)) return {};
  require_readable(path);
  std::ifstream file(path);
  std::string line;
  if (!std::getline(file, line) || file.eof()) return {};
  MetricsTable table{cells_of(line), {}};
  const auto add = [&](const std::string& text) {
    const std::vector<std::string> cells = cells_of(text);
    if (cells.size() != table.names.size()) return;
    std::vector<double>& row = table.rows.emplace_back();
    for (const std::string& cell : cells) row.push_back(parse_number<double>(cell).value_or(NAN));
  };
  std::string last;
  for (std::size_t index = 0; std::getline(file, line) && !file.eof(); ++index) {
    if (wanted(index)) add(std::exchange(line, {}));
    last.swap(line);
  }
  add(last);
  return table;
}

}  // namespace dunlin
