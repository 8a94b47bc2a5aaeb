#include <dunlin/io/dataset.hpp>

#include "base/fail.hpp"
#include "base/resources.hpp"
#include "data/dealing.hpp"
#include "data/statistics.hpp"
#include "io/data_file.hpp"

#include <algorithm>
#include <sstream>

namespace dunlin {
namespace {

/// The rows of one file that are this agent's.
struct Part {
  Path path;
  std::vector<Range> blocks;
};

/// Samples keep the narrowest of these types that holds their values exactly.
std::size_t bytes_to_hold(const hdf5::Array& x) {
  const std::size_t size = H5Tget_size(x.type());
  if (H5Tget_class(x.type()) == H5T_FLOAT)
    return size <= sizeof(float) ? sizeof(float) : sizeof(double);
  if (size == 1 && H5Tget_sign(x.type()) == H5T_SGN_NONE) return 1;
  return size <= 2 ? sizeof(float) : sizeof(double);
}

/// The root's list, so that all ranks deal the same shards.
std::vector<std::string> root_list(const Communicator& comm, const std::vector<std::string>& own) {
  std::string joined;
  for (const std::string& entry : own) joined += entry + '\0';
  std::istringstream stream(comm.broadcast(joined));
  std::vector<std::string> list;
  for (std::string entry; std::getline(stream, entry, '\0');) list.push_back(entry);
  return list;
}

std::vector<std::string> agree_on_files(const Communicator& comm, const DataSource& source) {
  std::vector<std::string> files;
  comm.together([&] {
    if (!comm.is_root()) return;
    for (const Path& file : list_data_files(source.path)) files.push_back(file);
  });
  return root_list(comm, files);
}

/// No samples yet, but the first file's shape and label names, which all files must share.
Samples agree_on_layout(const Communicator& comm, const Path& first, const DataSource& source) {
  Samples samples{.shape = {0, 0, 0}, .values = {}, .name = source.path};
  comm.together([&] {
    if (!comm.is_root()) return;
    const DataFile file(first, source);
    samples.shape = file.shape;
    samples.label_names = file.label_names();
  });
  for (std::size_t* side : {&samples.shape.height, &samples.shape.width, &samples.shape.channels}) {
    *side = static_cast<std::size_t>(comm.sum(static_cast<double>(*side)));
  }
  samples.label_names = root_list(comm, samples.label_names);
  return samples;
}

template <class T>
void append(const hdf5::Array& array, Range rows, std::vector<T>& values) {
  const std::size_t start = values.size();
  values.resize(start + rows.size * array.row_size());
  array.read(rows, hdf5::native_type<T>(), values.data() + start);
  if (const auto bad = first_not_finite(std::span<const T>(values).subspan(start))) {
    refuse("{} has {} in row {} (counting from 0)", array.name(),
           std::isnan(values[start + *bad]) ? "a NaN" : "an infinity",
           rows.first + *bad / array.row_size());
  }
}

template <class T>
void read_parts(const std::vector<Part>& parts, std::size_t rows, const DataSource& source,
                Samples& samples) {
  auto& values = samples.values.emplace<std::vector<T>>();
  values.reserve(rows * samples.shape.size());
  for (const Part& part : parts) {
    const DataFile file(part.path, source);
    for (const Range block : part.blocks) {
      append(file.x, block, values);
      if (file.y) append(*file.y, block, samples.targets);
    }
  }
}

}  // namespace

Samples load_samples(const Communicator& comm, const DataSource& source) {
  const std::vector<std::string> files = agree_on_files(comm, source);
  Samples samples = agree_on_layout(comm, files[0], source);
  std::vector<Part> parts;
  std::size_t rows = 0;
  std::size_t bytes = 1;
  comm.together([&] {
    const Share agent{static_cast<std::size_t>(comm.rank()), static_cast<std::size_t>(comm.size())};
    for (const auto [shard, share] : deal_shards(files.size(), agent)) {
      const DataFile file(files[shard], source);
      if (file.shape != samples.shape) {
        refuse("{} has samples of size {}, but {} has samples of size {}", files[shard],
               to_string(file.shape), files[0], to_string(samples.shape));
      }
      if (file.label_names() != samples.label_names) {
        refuse("{} and {} name their labels differently", files[shard], files[0]);
      }
      parts.push_back({files[shard], deal_rows(file.x.rows(), share)});
      for (const Range block : parts.back().blocks) rows += block.size;
      bytes = std::max(bytes, bytes_to_hold(file.x));
    }
  });
  if (comm.sum(static_cast<double>(rows)) == 0) refuse("{} holds no samples", source.path);
  const double needed = comm.on_this_node().sum(static_cast<double>(rows) *
                                                static_cast<double>(samples.shape.size() * bytes));
  comm.together([&] {
    require_memory(needed, "a node's part of " + source.path);
    if (bytes == 1) read_parts<std::uint8_t>(parts, rows, source, samples);
    if (bytes == sizeof(float)) read_parts<float>(parts, rows, source, samples);
    if (bytes == sizeof(double)) read_parts<double>(parts, rows, source, samples);
  });
  return samples;
}

std::vector<double> load_true_dictionary(const Communicator& comm, const DataSource& source) {
  std::vector<double> atoms;
  comm.together([&] {
    if (!comm.is_root()) return;
    const auto stored = DataFile(list_data_files(source.path)[0], {{}, source.x, {}}).dictionary();
    if (stored) append(*stored, {0, stored->rows()}, atoms);
  });
  return comm.concatenate(atoms);
}

}  // namespace dunlin
