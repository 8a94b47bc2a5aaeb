#include "io/importer.hpp"

#include "base/choice.hpp"
#include "io/csr_writer.hpp"
#include "io/decimal.hpp"
#include "io/limits.hpp"
#include "io/line_reader.hpp"
#include "io/text.hpp"

#include <cmath>

namespace dunlin {
namespace {

std::string_view without_comment(std::string_view line) {
  return trimmed(line.substr(0, line.find('#')));
}

std::optional<double> signed_number(std::string_view text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  const double value = DecimalReader().take(text);
  return text.empty() && !std::isnan(value) ? std::optional(value) : std::nullopt;
}

bool is_entry(std::string_view word) {
  const std::size_t colon = word.find(':');
  return colon != std::string_view::npos && word.rfind(':') == colon &&
         (parse_number<std::int64_t>(word.substr(0, colon)) || word.starts_with("qid:")) &&
         word.find_first_of(",;|", colon) == std::string_view::npos;
}

/// "LABEL INDEX:VALUE ...", with the indices in order.
struct SparseLine {
  std::optional<double> label;
  std::vector<std::pair<std::uint32_t, double>> entries;
  bool has_query = false;

  /// Returns what is wrong with it, if anything.
  std::string parse(std::string_view text) {
    entries.clear();
    label.reset();
    std::string_view word = take_word(text);
    if (!word.contains(':')) {
      label = signed_number(word);
      if (!label) return fmt::format("the label {} is not one number", excerpt(word));
      word = take_word(text);
    }
    if (word.starts_with("qid:")) {
      has_query = true;
      word = take_word(text);
    }
    for (; !word.empty(); word = take_word(text)) {
      const std::size_t colon = std::min(word.find(':'), word.size() - 1);
      const auto index = parse_number<std::uint64_t>(word.substr(0, colon));
      const auto value = signed_number(word.substr(colon + 1));
      if (!index || !value) return excerpt(word) + " is not an index, a colon and a finite number";
      if (*index > most_features) {
        return fmt::format("the index {} is past the limit of {} features", *index, most_features);
      }
      entries.emplace_back(*index, *value);
    }
    if (!std::ranges::is_sorted(entries)) std::ranges::sort(entries);
    const auto twice = std::ranges::adjacent_find(
        entries, [](const auto& a, const auto& b) { return a.first == b.first; });
    return twice == entries.end() ? "" : fmt::format("the index {} occurs twice", twice->first);
  }
};

/// What the indices of a whole file say.
struct IndexRange {
  std::uint32_t largest = 0;
  bool has_zero = false;
  bool has_any = false;
  std::size_t beyond = 0;  ///< entries of features that the training data had not
};

Columns columns_for(const ImportRequest& request, const IndexRange& range) {
  const std::string file = request.input;
  const auto known = request.like ? request.like->first_index : std::nullopt;
  const int first = known.value_or(range.has_zero ? 0 : 1);
  if (range.has_zero && first == 1) {
    refuse("{} counts its features from 0, and the training data counted from 1", file);
  }
  const std::size_t features = range.has_any ? range.largest + 1 - first : 0;
  if (!request.like) {
    if (features == 0) refuse("{} holds no features", file);
    return {.features = features, .first_index = first};
  }
  if (features > request.like->features) {
    refuse("{} has {} features, and the training data had {}", file, features,
           request.like->features);
  }
  return {.features = request.like->features, .first_index = first};
}

}  // namespace

bool looks_like_libsvm(const Path& input) {
  constexpr int most_lines = 1000;
  constexpr int most_others = 10;
  LineReader lines(input);
  for (int seen = 0, others = 0; seen < most_lines && others < most_others; ++seen) {
    const auto line = lines.next();
    if (!line) break;
    std::string_view text = without_comment(*line);
    const std::string_view first = take_word(text);
    const std::string_view second = take_word(text);
    const bool labels = first.find_first_not_of("0123456789,") == std::string_view::npos;
    if (is_entry(second) && (labels || signed_number(first) || is_entry(first))) return others < 2;
    if (!first.empty() && !(second.empty() && (signed_number(first) || is_entry(first)))) ++others;
  }
  return false;
}

std::string import_libsvm(const ImportRequest& request, hdf5::Writer& out) {
  constexpr std::size_t most_held = 1 << 13;
  // As LIBSVM's own tools do, a model ignores the features that it was not trained on.
  const std::size_t last_index =
      request.like ? request.like->features - 1 + request.like->first_index.value_or(1)
                   : most_features;
  LineReader lines(request.input);
  CsrWriter x(out);
  hdf5::Array* y = nullptr;
  std::vector<double> labels;
  SparseLine line;
  IndexRange range;
  while (const auto text = lines.next()) {
    if (without_comment(*text).empty()) continue;
    std::string fault = line.parse(without_comment(*text));
    const bool labelled = line.label && !request.no_label;
    if (x.rows() == 0 && labelled) y = &out.create_growing("y", H5T_NATIVE_DOUBLE);
    if (fault.empty() && labelled != (y != nullptr)) fault = "some rows have a label, and some not";
    if (!fault.empty()) refuse("{}, line {}: {}", lines.file(), lines.number(), fault);
    for (const auto& [index, value] : line.entries) {
      if (index > last_index) {
        ++range.beyond;
        continue;
      }
      x.add(index, value);
      range = {std::max(range.largest, index), range.has_zero || index == 0, true, range.beyond};
    }
    x.end_row();
    if (labelled) labels.push_back(line.label.value_or(0));
    if (labels.size() == most_held)
      y->append(most_held, H5T_NATIVE_DOUBLE, std::exchange(labels, {}).data());
  }
  if (y != nullptr) y->append(labels.size(), H5T_NATIVE_DOUBLE, labels.data());
  const Columns columns = columns_for(request, range);
  const int first = columns.first_index.value_or(1);
  x.finish(columns.features, first);
  write_columns(out, columns);

  std::string report =
      fmt::format("LIBSVM, indices from {}{}", first, y != nullptr ? "" : ", without labels");
  if (line.has_query) report += "\n  left out qid";
  if (range.beyond > 0) {
    report += fmt::format("\n  left out {} values of features that the training data had not",
                          range.beyond);
  }
  return report;
}

}  // namespace dunlin
