#include "io/data_file.hpp"

#include "base/choice.hpp"
#include "data/sparse.hpp"
#include "data/statistics.hpp"
#include "io/array_roles.hpp"

#include <cmath>

namespace dunlin {
namespace {

/// Labels that are not wanted can still tell which axis counts the samples.
SampleArray open_samples(const hdf5::Reader& file, const hdf5::Reader* label_file,
                         const std::string& x, const DataSource& names, bool transpose) {
  const hdf5::Reader& holder = label_file != nullptr ? *label_file : file;
  std::optional<std::string> y;
  if (!names.y.empty() || file.order(x) == hdf5::Order::columns) {
    y = find_labels(holder, names.y.empty() ? DataSource().y : names.y, x, label_file != nullptr);
  }
  std::optional<hdf5::Dimensions> labels;
  if (y && holder.has(*y)) labels = holder.dimensions(*y);
  return {file, x, find_axes(file, x, labels, transpose)};
}

[[noreturn]] void refuse_not_finite(const std::string& name, double value, std::size_t row) {
  refuse("{} has {} in row {} (counting from 0)", name, std::isnan(value) ? "a NaN" : "an infinity",
         row);
}

}  // namespace

DataFile::DataFile(const Path& path, const DataSource& names)
    : DataFile(hdf5::Reader(path), nullptr, names, /*transpose=*/false) {}

DataFile::DataFile(hdf5::Reader source, const hdf5::Reader* label_file, const DataSource& names,
                   bool transpose)
    : file(std::move(source)),
      x_dataset(find_samples(file, names.x)),
      x(open_samples(file, label_file, x_dataset, names, transpose)),
      shape(x.shape()) {
  if (names.y.empty()) return;
  const hdf5::Reader& holder = label_file != nullptr ? *label_file : file;
  const auto found = find_labels(holder, names.y, x_dataset, label_file != nullptr);
  if (!found) refuse_role(holder, "labels, such as /y");
  y.emplace(holder, *found, x);
}

std::vector<std::string> DataFile::label_names() const {
  if (!y) return {};
  if (!y->names().empty() || !file.has(label_names_dataset)) return y->names();
  return file.open(label_names_dataset).read_strings();
}

std::optional<hdf5::Array> DataFile::dictionary() const {
  if (!file.has(dictionary_dataset)) return std::nullopt;
  hdf5::Array atoms = file.open(dictionary_dataset);
  if (!atoms.is_numeric() || atoms.row_size() != shape.size() || atoms.rows() > shape.size())
    return std::nullopt;
  return atoms;
}

DataSource with_labels_if_any(DataSource names, const hdf5::Reader& file) {
  if (!find_labels(file, names.y, find_samples(file, names.x))) names.y.clear();
  return names;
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

template <class T>
void require_finite(const std::string& name, std::span<const T> values, std::size_t first,
                    std::size_t row_size) {
  if (const auto bad = first_not_finite(values))
    refuse_not_finite(name, values[*bad], first + *bad / row_size);
}

template void require_finite(const std::string&, std::span<const std::uint8_t>, std::size_t,
                             std::size_t);
template void require_finite(const std::string&, std::span<const float>, std::size_t, std::size_t);
template void require_finite(const std::string&, std::span<const double>, std::size_t, std::size_t);

Samples read_finite(const SampleArray& x, Range rows) {
  Samples samples = x.read(rows);
  const std::span values(std::get<std::vector<double>>(samples.values));
  for (std::size_t row = 0; row < samples.size(); ++row) {
    const Range places = stored_places(samples, row);
    require_finite<double>(x.name(), values.subspan(places.first, places.size), rows.first + row,
                           places.size);
  }
  return samples;
}

}  // namespace dunlin
