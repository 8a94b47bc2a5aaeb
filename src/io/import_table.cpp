#include "io/importer.hpp"

#include "base/choice.hpp"
#include "io/data_file.hpp"
#include "io/parsed_table.hpp"
#include "io/table_records.hpp"
#include "io/text.hpp"

namespace dunlin {
namespace {

using Row = std::span<const double>;

/// Some of a table's rows, by their lines in the file.
struct RowList {
  std::size_t count = 0;
  std::vector<std::size_t> lines = {};

  void add(Row row) {
    constexpr std::size_t most_listed = 12;
    if (count++ < most_listed) lines.push_back(static_cast<std::size_t>(row.back()));
  }

  std::string text() const {
    const char* plural = count == 1 ? "" : "s";
    return fmt::format("{} row{} (line{} {}{})", count, plural, plural, fmt::join(lines, ", "),
                       count > lines.size() ? ", ..." : "");
  }
};

/// Some of a table's columns, with their numbers of missing cells.
struct GapList {
  std::vector<std::string> names = {};
  std::vector<std::size_t> counts = {};
  std::vector<std::string> with_na = {};

  /// False if the column has none.
  bool add(const ParsedTable& table, const ParsedTable::Field& field) {
    const std::size_t missing = table.rows.summary(field.place).missing;
    if (missing == 0) return false;
    names.push_back(table.columns.table[field.column].name);
    counts.push_back(missing);
    if (field.doubts_na) with_na.push_back(names.back());
    return true;
  }

  std::string text() const { return excerpts(names, counts); }

  std::string hint(std::string_view before) const {
    if (with_na.empty()) return {};
    return fmt::format(
        "{}NA counts as missing in {}; if it is a category, such as North America, give the column "
        "to --categorical",
        before, excerpts(with_na));
  }
};

/// The missing cells of a table, and what becomes of their rows.
class Gaps {
 public:
  Gaps(ParsedTable& table, std::string rule, const ImportRequest& request)
      : rule_(std::move(rule)) {
    const Path& input = request.input;
    GapList all;
    for (const ParsedTable::Field& field : table.features) {
      if (all.add(table, field)) places_.push_back(field.place);
    }
    const std::string in_features = all.text();
    GapList labels;
    if (table.label && !request.every_row && all.add(table, *table.label)) {
      label_ = table.label->place;
      labels.add(table, *table.label);
    }
    if (all.names.empty()) return;
    table.rows.visit([&](Row row) {
      if (drops(row)) return dropped_.add(row);
      if (lacks_feature(row)) filled_.add(row);
    });
    if (rule_.empty()) {
      refuse(
          "{} has missing cells in {}, in {}; choose {}--missing mean or zero to fill the cells{}",
          input.string(), dropped_.text(), all.text(),
          request.every_row ? "" : "--missing drop to leave those rows out, or ", all.hint(". "));
    }
    if (dropped_.count == table.rows.rows()) {
      refuse(
          "every row of {} has a missing cell, in {}; --label, --no-label and --ignore choose "
          "other columns{}",
          input.string(), all.text(), all.hint(". "));
    }
    if (dropped_.count > 0) {
      table.remarks.push_back(fmt::format("left out {} with missing {}, in {}", dropped_.text(),
                                          fills() ? "labels" : "cells",
                                          (fills() ? labels : all).text()));
    }
    if (filled_.count > 0) {
      table.remarks.push_back(
          fmt::format("filled the missing cells of {} with {}, in {}", filled_.text(),
                      rule_ == "mean" ? "their column's mean" : "zero", in_features));
    }
    if (!all.with_na.empty()) table.remarks.push_back(all.hint(""));
  }

  bool fills() const { return rule_ == "mean" || rule_ == "zero"; }
  bool fills_with_means() const { return rule_ == "mean" && filled_.count > 0; }
  std::size_t dropped() const { return dropped_.count; }
  bool drops(Row row) const {
    return (label_ && std::isnan(row[*label_])) || (!fills() && lacks_feature(row));
  }

 private:
  bool lacks_feature(Row row) const {
    return std::ranges::any_of(places_, [&](std::size_t place) { return std::isnan(row[place]); });
  }

  std::string rule_;
  std::vector<std::size_t> places_;
  std::optional<std::size_t> label_;
  RowList dropped_;
  RowList filled_;
};

/// The narrowest that holds every value exactly.
hid_t feature_type(const ParsedTable& table, const Gaps& gaps) {
  bool bytes = true;
  for (const ParsedTable::Field& field : table.features) {
    if (!field.categories.empty()) continue;
    if (!table.rows.summary(field.place).fits_float) return H5T_NATIVE_DOUBLE;
    bytes = bytes && table.rows.summary(field.place).fits_byte;
  }
  if (gaps.fills_with_means()) return H5T_NATIVE_DOUBLE;
  return bytes ? H5T_NATIVE_UINT8 : H5T_NATIVE_FLOAT;
}

void encode_features(const ParsedTable& table, Row row, bool with_means, double* out) {
  for (const ParsedTable::Field& field : table.features) {
    const double value = row[field.place];
    if (field.categories.empty() && !std::isnan(value)) {
      *out++ = value;
      continue;
    }
    const std::vector<double>& means = table.columns.table[field.column].means;
    std::fill_n(out, means.size(), 0);
    if (!std::isnan(value)) {
      const std::size_t category = field.categories[static_cast<std::size_t>(value)];
      if (category < means.size()) out[category] = 1;
    } else if (with_means) {
      std::ranges::copy(means, out);
    }
    out += means.size();
  }
}

void write_rows(ParsedTable& table, const Gaps& gaps, hdf5::Writer& out) {
  const std::size_t features = table.columns.features;
  const std::size_t rows = table.rows.rows() - gaps.dropped();
  const bool classes = table.label && !table.label->categories.empty();
  const hid_t type = feature_type(table, gaps);
  require_disk_space(static_cast<double>(rows) * static_cast<double>(features * H5Tget_size(type)),
                     fmt::format("a table of {} features", features), out.target());
  const hdf5::Array& x = out.create("x", type, {rows, features});
  const bool whole =
      classes && (gaps.dropped() > 0 || table.rows.summary(table.label->place).missing == 0);
  const hdf5::Array* y =
      table.label ? &out.create("y", whole ? H5T_NATIVE_INT32 : H5T_NATIVE_DOUBLE, {rows})
                  : nullptr;
  const std::size_t block_rows = std::min(rows, ceil_div<std::size_t>(1 << 16, features));
  std::vector<double> values(block_rows * features);
  std::vector<double> labels(block_rows);
  const bool with_means = gaps.fills_with_means();
  Range block{0, 0};
  const auto write_row = [&](Row row) {
    if (gaps.drops(row)) return;
    encode_features(table, row, with_means, &values[block.size * features]);
    const double label = table.label ? row[table.label->place] : 0;
    labels[block.size] =
        classes && !std::isnan(label)
            ? static_cast<double>(table.label->categories[static_cast<std::size_t>(label)])
            : label;
    if (++block.size < block_rows && block.end() < rows) return;
    x.write(block, H5T_NATIVE_DOUBLE, values.data());
    if (y != nullptr) y->write(block, H5T_NATIVE_DOUBLE, labels.data());
    block = {block.end(), 0};
  };
  table.rows.visit(write_row, /*last_time=*/true);
}

void require_features(const ParsedTable& table, const ImportRequest& request) {
  const std::size_t features = table.columns.features;
  const std::string file = request.input;
  if (features == 0) {
    refuse("{} has no column of features{}; see --no-label and --separator{}{}", file,
           table.label ? " besides the label" : "", table.remarks.empty() ? "" : "; ",
           fmt::join(table.remarks, "; "));
  }
  if (features > most_columns) {
    refuse("the categories of {} make {} features, and the limit is {}; --ignore some columns",
           file, features, most_columns);
  }
  if (request.like && features != request.like->features) {
    refuse("{} gives {} features, and the training data had {}", file, features,
           request.like->features);
  }
}

}  // namespace

std::string import_table(const ImportRequest& request, hdf5::Writer& out) {
  const std::string rule = request.missing.empty() && request.like ? request.like->missing
                                                                   : missing_rule(request.missing);
  ParsedTable table = parse_table(request, out.target());
  require_features(table, request);
  const Gaps gaps(table, rule, request);
  table.columns.missing = gaps.fills() ? rule : "";
  write_rows(table, gaps, out);
  write_columns(out, table.columns);

  std::string report = "a table without labels";
  if (table.label) {
    const Column& label = table.columns.table[table.label->column];
    out.write_list(label_names_dataset, label.categories);
    report = "a table; the label is " + excerpt(label.name);
    if (!label.categories.empty()) report += ": " + excerpts(label.categories);
  }
  for (const std::string& remark : table.remarks) report += "\n  " + remark;
  return report;
}

}  // namespace dunlin
