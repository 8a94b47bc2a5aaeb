#include <dunlin/io/dataset.hpp>

#include "base/fail.hpp"
#include "comm/shard_memory.hpp"
#include "data/dealing.hpp"
#include "io/columns.hpp"
#include "io/data_file.hpp"

#include <algorithm>
#include <set>
#include <sstream>

namespace dunlin {
namespace {

/// What is this agent's, before it is read.
struct Holdings {
  /// The rows of one file.
  struct Part {
    Path path;
    std::vector<Range> blocks;
  };

  std::vector<Part> parts;
  std::size_t rows = 0;
  std::size_t values = 0;
  std::size_t value_bytes = 1;
  std::size_t features = 0;
};

/// Samples keep the narrowest of uint8, f32 and f64 that holds their values exactly.
std::size_t bytes_to_hold(const SampleArray& x) {
  const std::size_t size = H5Tget_size(x.type());
  if (H5Tget_class(x.type()) == H5T_FLOAT) return size;
  // A sparse column that repeats may add up to more than a byte.
  if (size == 1 && H5Tget_sign(x.type()) == H5T_SGN_NONE && !x.sparse()) return 1;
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
  comm.on_root([&] {
    for (const Path& file : list_data_files(source.path)) files.push_back(file);
  });
  return root_list(comm, files);
}

bool has_text_labels(const DataFile& file) { return file.y && file.y->is_text(); }

/// No samples yet, but the first file's shape and label names, which all files must share. Labels
/// that are text are numbered over all files.
Samples agree_on_layout(const Communicator& comm, const std::vector<std::string>& files,
                        const DataSource& source) {
  Samples samples{.shape = {0, 0, 0}, .values = {}, .name = source.path};
  bool sparse = false;
  comm.on_root([&] {
    const DataFile file(files[0], source);
    samples.shape = file.shape;
    samples.label_names = file.label_names();
    sparse = file.x.sparse().has_value();
    if (!has_text_labels(file)) return;
    std::set<std::string> names(samples.label_names.begin(), samples.label_names.end());
    for (const std::string& path : std::span(files).subspan(1)) {
      for (const std::string& name : DataFile(path, source).label_names()) names.insert(name);
    }
    samples.label_names.assign(names.begin(), names.end());
  });
  for (std::size_t* side : {&samples.shape.height, &samples.shape.width, &samples.shape.channels}) {
    *side = static_cast<std::size_t>(comm.sum(static_cast<double>(*side)));
  }
  samples.label_names = root_list(comm, samples.label_names);
  if (comm.any(sparse)) samples.sparse.emplace();
  return samples;
}

void require_alike(const DataFile& file, const std::string& path, const Samples& layout,
                   const std::string& first) {
  if (file.x.sparse().has_value() != layout.sparse.has_value()) {
    refuse("one of {} and {} is sparse, and the other is not", path, first);
  }
  if (!layout.sparse && file.shape != layout.shape) {
    refuse("{} has samples of size {}, but {} has samples of size {}", path, to_string(file.shape),
           first, to_string(layout.shape));
  }
  require_same_columns(first, path);
  const auto& all = layout.label_names;
  const std::vector<std::string> own = file.label_names();
  if (own != all &&
      !(has_text_labels(file) && std::ranges::is_sorted(all) && std::ranges::includes(all, own))) {
    refuse("{} and {} name their labels differently", path, first);
  }
}

Holdings deal_files(const std::vector<std::string>& files, Share agent, const DataSource& source,
                    const Samples& layout) {
  Holdings own;
  for (const auto [shard, share] : deal_shards(files.size(), agent)) {
    const DataFile file(files[shard], source);
    require_alike(file, files[shard], layout, files[0]);
    own.parts.push_back({files[shard], deal_rows(file.x.rows(), share)});
    for (const Range block : own.parts.back().blocks) {
      own.rows += block.size;
      own.values += layout.sparse ? file.x.sparse()->stored(block) : block.size * file.shape.size();
    }
    own.value_bytes = std::max(own.value_bytes, bytes_to_hold(file.x));
    own.features = std::max(own.features, file.shape.size());
  }
  return own;
}

template <class T>
void append_samples(const SampleArray& x, Range rows, std::vector<T>& values,
                    std::optional<SparsePattern>& pattern) {
  const std::size_t start = values.size();
  if (!pattern) {
    values.resize(start + rows.size * x.row_size());
    return read_finite(x, rows, values.data() + start);
  }
  const Samples block = read_finite(x, rows);
  for (const double value : std::get<std::vector<double>>(block.values))
    values.push_back(static_cast<T>(value));
  const auto& [starts, columns] = *block.sparse;
  pattern->columns.insert(pattern->columns.end(), columns.begin(), columns.end());
  for (const std::size_t end : std::span(starts).subspan(1)) pattern->starts.push_back(start + end);
}

void append_targets(const LabelArray& y, Range rows, Samples& samples) {
  const std::vector<double> targets = y.read(rows);
  require_finite<double>(y.name(), targets, rows.first);
  const auto& names = samples.label_names;
  for (double target : targets) {
    if (y.is_text()) {
      const std::string& name = y.names()[static_cast<std::size_t>(target)];
      target = static_cast<double>(std::ranges::lower_bound(names, name) - names.begin());
    }
    samples.targets.push_back(target);
  }
}

template <class T>
void read_parts(const Holdings& own, const DataSource& source, Samples& samples) {
  auto& values = samples.values.emplace<std::vector<T>>();
  values.reserve(own.values);
  if (samples.sparse) samples.sparse->columns.reserve(own.values);
  if (!source.y.empty()) samples.targets.reserve(own.rows);
  for (const auto& [path, blocks] : own.parts) {
    const DataFile file(path, source);
    for (const Range dealt : blocks) {
      for (const Range rows : file.x.blocks(dealt)) {
        append_samples(file.x, rows, values, samples.sparse);
        if (file.y) append_targets(*file.y, rows, samples);
      }
    }
  }
}

}  // namespace

Samples load_samples(const Communicator& comm, const DataSource& source) {
  const std::vector<std::string> files = agree_on_files(comm, source);
  Samples samples = agree_on_layout(comm, files, source);
  Holdings own;
  comm.together([&] {
    const Share agent{static_cast<std::size_t>(comm.rank()), static_cast<std::size_t>(comm.size())};
    own = deal_files(files, agent, source, samples);
  });
  if (comm.sum(static_cast<double>(own.rows)) == 0) refuse("{} holds no samples", source.path);
  // Training keeps each sample's target twice, and its place in the order of the batches.
  std::size_t bytes =
      own.values * own.value_bytes + (source.y.empty() ? 0 : 3 * sizeof(double) * own.rows);
  if (samples.sparse) {
    samples.shape.channels = static_cast<std::size_t>(comm.max(static_cast<double>(own.features)));
    bytes += own.values * sizeof(std::uint32_t) + own.rows * sizeof(std::size_t);
  }
  require_shard_memory(comm, static_cast<double>(bytes), source.path);
  comm.together([&] {
    if (own.value_bytes == 1) read_parts<std::uint8_t>(own, source, samples);
    if (own.value_bytes == sizeof(float)) read_parts<float>(own, source, samples);
    if (own.value_bytes == sizeof(double)) read_parts<double>(own, source, samples);
  });
  return samples;
}

std::vector<double> load_true_dictionary(const Communicator& comm, const DataSource& source) {
  std::vector<double> atoms;
  comm.on_root([&] {
    const auto stored = DataFile(list_data_files(source.path)[0], {{}, source.x, {}}).dictionary();
    if (!stored) return;
    atoms = stored->read_all<double>();
    require_finite<double>(stored->name(), atoms, 0, stored->row_size());
  });
  return comm.concatenate(atoms);
}

}  // namespace dunlin
