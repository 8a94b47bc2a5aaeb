#include "io/predictions_file.hpp"

#include "base/choice.hpp"

#include <fmt/compile.h>

#include <cmath>

namespace dunlin {
namespace {

/// A spreadsheet would run it. A number with a sign, or a sign alone, is no formula.
bool is_formula(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t\r\n"), text.size()));
  if (text.size() < 2 || text.find_first_of("=+-@") != 0) return false;
  const bool is_signed = text[0] == '+' || text[0] == '-';
  return !is_signed || !std::isfinite(parse_number<double>(text.substr(1)).value_or(NAN));
}

std::string csv_cell(std::string text) {
  if (is_formula(text)) text = fmt::format("'{}", text);
  if (!text.empty() && text.find_first_of("\",;\t\r\n") == std::string::npos) return text;
  std::string quoted = "\"";
  for (const char c : text) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

}  // namespace

std::string label_text(double label, std::span<const std::string> names) {
  const bool named = label >= 0 && label < static_cast<double>(names.size());
  return named ? names[static_cast<std::size_t>(label)] : fmt::to_string(label);
}

PredictionsFile::PredictionsFile(const Path& path, std::vector<std::string> label_names,
                                 const std::vector<std::string>& scores, std::vector<Path> files)
    : draft_(path),
      file_(draft_.path(), std::ios::binary),
      label_names_(std::move(label_names)),
      width_(1 + scores.size()),
      files_(std::move(files)) {
  for (std::string& name : label_names_) name = csv_cell(name);
  file_ << "prediction";
  for (const std::string& name : scores) file_ << ',' << csv_cell(name);
  if (!files_.empty()) file_ << ",file";
  if (!(file_ << '\n')) cannot_write(path);
}

void PredictionsFile::append(std::span<const double> rows) {
  fmt::memory_buffer text;
  for (; !rows.empty(); rows = rows.subspan(width_)) {
    text.append(label_text(rows[0], label_names_));
    for (const double score : rows.subspan(1, width_ - 1)) {
      fmt::format_to(fmt::appender(text), FMT_COMPILE(",{}"), static_cast<float>(score));
    }
    if (!files_.empty()) text.append(',' + csv_cell(files_.at(rows_++).string()));
    text.push_back('\n');
  }
  if (!(file_ << std::string_view(text.data(), text.size()))) cannot_write(draft_.target());
}

void PredictionsFile::commit() {
  file_.close();
  if (!file_) cannot_write(draft_.target());
  draft_.commit();
}

}  // namespace dunlin
