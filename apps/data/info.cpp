#include "data/commands.hpp"

#include "io/data_file.hpp"

#include <fmt/format.h>

#include <cmath>
#include <map>

namespace dunlin::app {
namespace {

/// What has been seen of one dataset, over all files.
struct Tally {
  static constexpr std::size_t most_classes = 1000;

  double low = HUGE_VAL;
  double high = -HUGE_VAL;
  std::size_t not_finite = 0;
  bool classifies = false;
  std::map<double, std::size_t> classes = {};

  void add(std::span<const double> values) {
    for (const double value : values) add(value);
  }

  void add(double value) {
    if (!std::isfinite(value)) {
      ++not_finite;
      return;
    }
    low = std::min(low, value);
    high = std::max(high, value);
    classifies = classifies && value == std::floor(value) && classes.size() <= most_classes;
    if (classifies) ++classes[value];
  }

  std::string range() const {
    const std::string values = low <= high ? fmt::format("from {:g} to {:g}", low, high) : "none";
    return not_finite > 0 ? fmt::format("{}, and {} NaN or infinite", values, not_finite) : values;
  }
};

/// " 0:512 3:17", for the classes that have grown.
std::string gains(std::map<double, std::size_t> before, const std::map<double, std::size_t>& now) {
  std::string text;
  for (const auto& [label, count] : now) {
    if (count > before[label]) text += fmt::format(" {}:{}", label, count - before[label]);
  }
  return text;
}

void print_classes(const Tally& labels, const std::vector<std::string>& names) {
  fmt::print("classes     {}\n", labels.classes.size());
  for (const auto& [label, count] : labels.classes) {
    const bool named = label >= 0 && label < static_cast<double>(names.size());
    fmt::print("  {:>8}  {:>9}{}\n", label, count,
               named ? "  " + names[static_cast<std::size_t>(label)] : "");
  }
}

}  // namespace

void info(const Arguments& arguments) {
  DataSource source;
  parse(arguments, {positional("DATA", "an HDF5 file, or a folder of shards", source.path),
                    option("x", "NAME", "the dataset that holds the samples", source.x),
                    option("y", "NAME", "the dataset of labels or targets", source.y)});
  require(source.path, "DATA");
  const std::vector<Path> paths = list_data_files(source.path);
  source = with_labels_if_any(source, hdf5::Reader(paths[0]));
  Tally values;
  Tally labels{.classifies = true};
  std::size_t samples = 0;
  for (const Path& path : paths) {
    const DataFile file(path, source);
    const auto before = labels.classes;
    for (const Range rows : file.x.blocks({0, file.x.rows()})) {
      const Samples block = file.x.read(rows);
      const auto& stored = std::get<std::vector<double>>(block.values);
      values.add(stored);
      if (stored.size() < rows.size * file.shape.size()) values.add(0);
      if (file.y) labels.add(file.y->read(rows));
    }
    samples += file.x.rows();
    const bool lists = paths.size() > 1 && file.y && labels.classifies;
    fmt::print("{}: {} samples of {}, {}{}\n", path.string(), file.x.rows(), to_string(file.shape),
               file.x.type_name(), lists ? "; classes" + gains(before, labels.classes) : "");
  }
  const DataFile first(paths[0], source);
  if (paths.size() > 1) fmt::print("samples     {} in {} shards\n", samples, paths.size());
  fmt::print("values      {}\ntargets     {}\n", values.range(), labels.range());
  if (first.y && labels.classifies) print_classes(labels, first.label_names());
  if (const auto atoms = first.dictionary()) fmt::print("dictionary  {} atoms\n", atoms->rows());
}

}  // namespace dunlin::app
