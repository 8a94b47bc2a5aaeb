#include "io/importer.hpp"

#include "base/fail.hpp"
#include "base/resources.hpp"
#include "data/sparse.hpp"
#include "data/statistics.hpp"
#include "io/array_roles.hpp"
#include "io/input_stream.hpp"
#include "io/numpy_file.hpp"
#include "io/sharding.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace dunlin {
namespace {

std::string opening_of(const Path& path) {
  return std::filesystem::is_regular_file(path) ? InputStream(path).read_text(512) : "";
}

bool is_numpy(const std::string& opening) {
  return opening.starts_with(npy_magic) ||
         (opening.starts_with("PK\3\4") && opening.contains(".npy"));
}

/// How to bring the older formats of MATLAB and NetCDF, which are not HDF5, up to date.
const char* advice_on_old_format(const std::string& opening) {
  if (opening.starts_with("MATLAB 5.0 MAT-file")) return "MATLAB; save it with -v7.3";
  for (const char* magic : {"CDF\1", "CDF\2", "CDF\5"}) {
    if (opening.starts_with(magic)) return "NetCDF; convert it with nccopy -k nc4";
  }
  return nullptr;
}

hdf5::Reader open_arrays(const Path& path, const Path& scratch, std::optional<NumpyFile>& numpy) {
  const std::string opening = opening_of(path);
  if (const char* advice = advice_on_old_format(opening)) {
    refuse("{} is in an older format of {}", path.string(), advice);
  }
  return is_numpy(opening) ? numpy.emplace(path, scratch).reader() : hdf5::Reader(path);
}

/// Labels are left out only if the user says so, or the file plainly has none.
DataSource names_to_import(const ImportRequest& request, const hdf5::Reader& file) {
  DataSource names;
  if (!request.x.empty()) names.x = request.x;
  if (!request.y.empty()) names.y = request.y;
  if (request.no_label) names.y.clear();
  if (request.no_label || !request.y.empty() || !request.labels.empty()) return names;
  names = with_labels_if_any(names, file);
  if (!names.y.empty() || !request.x.empty() || request.like) return names;
  const std::string x = find_samples(file, names.x);
  const std::size_t rows = SampleArray(file, x, find_axes(file, x, {}, request.transpose)).rows();
  for (const std::string& name : file.arrays()) {
    const hdf5::Dimensions dimensions = file.dimensions(name);
    const auto ones = static_cast<std::size_t>(std::ranges::count(dimensions, 1));
    if (name == Path("/") / x || dimensions.size() != ones + 1 || !label_axis(dimensions, rows))
      continue;
    refuse("{} may hold the labels; choose them with --y, or give --no-label. The file holds {}",
           file.title(name), file.contents());
  }
  return names;
}

/// The rows that have a missing cell: a NaN, an infinity, a fill value or an empty label.
struct MissingCells {
  std::vector<bool> in_x;
  std::vector<bool> in_y;
  std::vector<double> sums = {};    ///< of each feature's other cells, if means are wanted
  std::vector<double> counts = {};  ///< of each feature's missing cells, likewise

  void note(const Samples& block, std::size_t first) {
    if (sums.empty() && !first_not_finite(std::get<std::vector<double>>(block.values))) return;
    for (std::size_t row = 0; row < block.size(); ++row) {
      for_each_stored(block, row, [&](std::size_t j, double value) {
        const bool missing = !std::isfinite(value);
        if (missing) in_x[first + row] = true;
        if (!sums.empty()) (missing ? counts : sums)[j] += missing ? 1 : value;
      });
    }
  }
};

MissingCells find_missing(const DataFile& file, bool with_means) {
  const std::size_t count = file.x.rows();
  const std::size_t width = file.x.sparse() && !with_means ? 0 : file.shape.size();
  const std::size_t bytes = count / 4 + 5 * sizeof(double) * width;
  require_own_memory(static_cast<double>(bytes), file.x.name());
  MissingCells missing{std::vector<bool>(count), std::vector<bool>(count)};
  if (with_means) missing.sums = missing.counts = std::vector<double>(file.shape.size());
  for (const Range rows : file.x.blocks({0, count})) {
    if (H5Tget_class(file.x.type()) == H5T_FLOAT) missing.note(file.x.read(rows), rows.first);
    if (!file.y) continue;
    const std::vector<double> labels = file.y->read(rows);
    for (std::size_t i = 0; i < rows.size; ++i)
      missing.in_y[rows.first + i] = !std::isfinite(labels[i]);
  }
  return missing;
}

void refuse_missing(const std::string& name, const std::vector<bool>& rows,
                    std::string_view choices) {
  constexpr std::size_t most_listed = 10;
  const auto count = static_cast<std::size_t>(std::ranges::count(rows, true));
  if (count == 0) return;
  std::vector<std::size_t> listed;
  for (std::size_t row = 0; listed.size() < std::min(count, most_listed); ++row) {
    if (rows[row]) listed.push_back(row);
  }
  refuse(
      "{} has missing cells (NaN, infinite or a fill value) in {} of its rows: {}{} (counting from "
      "0); choose --missing {}",
      name, count, fmt::join(listed, ", "), count > most_listed ? ", ..." : "", choices);
}

/// What replaces each feature's missing cells.
std::vector<double> filling_of(const SampleArray& x, const MissingCells& missing) {
  std::vector<double> fill(x.row_size());
  for (std::size_t j = 0; j < missing.sums.size(); ++j) {
    fill[j] = missing.sums[j] / (static_cast<double>(x.rows()) - missing.counts[j]);
    if (std::isnan(fill[j]))
      refuse("feature {} of {} is missing in every row, and so has no mean", j, x.name());
  }
  return fill;
}

/// Of each feature, if the training data was a table of as many.
std::vector<double> training_means(const ImportRequest& request, std::size_t features) {
  std::vector<double> means;
  if (!request.like || request.like->features != features) return means;
  for (std::size_t k = 0; k < request.like->table.size(); ++k) {
    if (!request.like->is_feature(k)) continue;
    means.append_range(request.like->table[k].means);
  }
  return means;
}

/// A row without its label is left out under any rule. Returns remarks on what was missing.
std::string copy_complete(const DataFile& file, const ImportRequest& request, hdf5::Writer& out) {
  const std::string rule = missing_rule(request.missing);
  if (file.x.rows() == 0) refuse("{} holds no complete samples", file.x.name());
  // Without a rule all rows go or none, so one reading will do unless there is something to report.
  const auto all = [](std::size_t /*row*/) { return std::size_t{0}; };
  if (rule.empty() && copy_rows(file, all, std::array{&out})) return {};
  std::vector<double> fill;
  if (rule == "mean") fill = training_means(request, file.shape.size());
  MissingCells missing = find_missing(file, rule == "mean" && fill.empty());
  if (request.every_row) missing.in_y.assign(file.x.rows(), false);
  if (rule.empty()) {
    refuse_missing(file.x.name(), missing.in_x,
                   request.every_row ? "mean or zero" : "drop, mean or zero");
    if (file.y) refuse_missing(file.y->name(), missing.in_y, "drop");
    return {};
  }
  const auto drops = [&, any = rule == "drop"](std::size_t row) {
    return missing.in_y[row] || (any && missing.in_x[row]);
  };
  std::size_t dropped = 0;
  std::size_t filled = 0;
  for (std::size_t row = 0; row < file.x.rows(); ++row) {
    if (missing.in_x[row] || missing.in_y[row]) ++(drops(row) ? dropped : filled);
  }
  if (dropped == file.x.rows()) refuse("{} holds no complete samples", file.x.name());
  if (filled > 0 && fill.empty()) fill = filling_of(file.x, missing);
  copy_rows(
      file, [&](std::size_t row) -> std::size_t { return drops(row) ? 1 : 0; }, std::array{&out},
      fill);
  std::string remarks;
  if (dropped > 0) remarks += fmt::format("\n  rows left out for missing cells: {}", dropped);
  if (filled > 0) remarks += fmt::format("\n  rows filled with --missing {}: {}", rule, filled);
  return remarks;
}

std::string describe_arrays(const DataFile& file) {
  const Axes& axes = file.x.axes();
  std::string text = "samples from " + file.x.name();
  if (!std::ranges::is_sorted(axes))
    text += fmt::format(", with its stored axes in the order {}", fmt::join(axes, " "));
  return text + (file.y ? "; labels from " + file.y->name() : "; no labels");
}

}  // namespace

bool looks_like_arrays(const Path& input) {
  const std::string opening = opening_of(input);
  if (opening.empty()) return false;
  const hdf5::Attempt quiet(Status::bad_input, {});
  return is_numpy(opening) || advice_on_old_format(opening) != nullptr ||
         H5Fis_hdf5(input.c_str()) > 0;
}

std::string import_arrays(const ImportRequest& request, hdf5::Writer& out) {
  if (request.no_label && !(request.y.empty() && request.labels.empty())) {
    refuse("--no-label goes with neither --y nor a second file");
  }
  std::optional<NumpyFile> numpy_samples;
  std::optional<NumpyFile> numpy_labels;
  hdf5::Reader source = open_arrays(request.input, out.target().string() + ".x", numpy_samples);
  std::optional<hdf5::Reader> labels;
  if (!request.labels.empty()) {
    require_readable(request.labels);
    if (!looks_like_arrays(request.labels))
      refuse("the labels {} must be NPY, NPZ or HDF5, as the samples are", request.labels.string());
    labels = open_arrays(request.labels, out.target().string() + ".y", numpy_labels);
  }
  const DataSource names = names_to_import(request, source);
  const DataFile file(std::move(source), labels ? &*labels : nullptr, names, request.transpose);
  require_disk_space(file.x.bytes(), file.x.name(), out.target());
  return describe_arrays(file) + copy_complete(file, request, out);
}

}  // namespace dunlin
