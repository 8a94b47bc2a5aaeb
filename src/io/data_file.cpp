#include "io/data_file.hpp"

#include "base/choice.hpp"

namespace dunlin {
namespace {

hdf5::Array numeric(hdf5::Array array) {
  if (!array.is_numeric())
    refuse("{} holds neither integers nor floating-point numbers", array.name());
  return array;
}

Shape shape_of(const hdf5::Array& x) {
  constexpr double most_features = 1e8;
  const hdf5::Dimensions& d = x.dimensions();
  double features = 1;
  for (std::size_t i = 1; i < d.size(); ++i) features *= static_cast<double>(d[i]);
  if (d.empty() || d.size() > 4 || features == 0) {
    refuse("{} has the shape {}, not (samples, features) or (samples, height, width[, channels])",
           x.name(), hdf5::to_string(d));
  }
  if (features > most_features) {
    refuse("{} has {:g} values per sample, and the limit is {:g}", x.name(), features,
           most_features);
  }
  if (d.size() <= 2) return {.channels = x.row_size()};
  return {d[1], d[2], d.size() == 4 ? d[3] : 1};
}

}  // namespace

DataFile::DataFile(const Path& path, const DataSource& names)
    : file(path), x(numeric(file.open(names.x))), shape(shape_of(x)) {
  if (names.y.empty()) return;
  y = numeric(file.open(names.y));
  if (y->rows() != x.rows() || y->row_size() != 1) {
    refuse("{} has the shape {}, and {} samples need one label or value each", y->name(),
           hdf5::to_string(y->dimensions()), x.rows());
  }
}

std::vector<std::string> DataFile::label_names() const {
  if (!y || !file.has(label_names_dataset)) return {};
  return file.open(label_names_dataset).read_strings();
}

std::optional<hdf5::Array> DataFile::dictionary() const {
  if (!file.has(dictionary_dataset)) return std::nullopt;
  hdf5::Array atoms = file.open(dictionary_dataset);
  if (!atoms.is_numeric() || atoms.row_size() != shape.size() || atoms.rows() > shape.size())
    return std::nullopt;
  return atoms;
}

bool is_shard(const Path& path) {
  const std::string name = lower_case(path.filename().string());
  return name.starts_with("shard-") && (name.ends_with(".h5") || name.ends_with(".hdf5"));
}

std::vector<Path> list_data_files(const Path& path) {
  require_readable(path);
  if (!std::filesystem::is_directory(path)) return {path};
  std::vector<Path> shards = list_folder(path);
  std::erase_if(shards, [](const Path& entry) { return !is_shard(entry); });
  if (shards.empty()) refuse("the folder {} holds no shard-*.h5", path.string());
  return shards;
}

std::size_t rows_per_block(std::size_t row_bytes) {
  return ceil_div<std::size_t>(1 << 23, row_bytes);
}

}  // namespace dunlin
