#include "io/sharding.hpp"

#include "data/sparse.hpp"
#include "data/statistics.hpp"
#include "io/columns.hpp"
#include "io/csr_writer.hpp"

#include <fmt/format.h>
#include <sys/stat.h>

#include <algorithm>
#include <cmath>
#include <cstdio>

namespace dunlin {
namespace {

/// A dataset in each file, filled block by block with the rows that go there.
class Scatter {
 public:
  Scatter(const std::string& name, hid_t type, hdf5::Dimensions dimensions, const RowPlaces& place,
          std::span<hdf5::Writer* const> files)
      : place_(place), piles_(files.size()), written_(files.size()) {
    std::vector<std::size_t> sizes(files.size() + 1);
    for (std::size_t row = 0; row < dimensions[0]; ++row)
      ++sizes[std::min(place(row), files.size())];
    for (std::size_t i = 0; i < files.size(); ++i) {
      dimensions[0] = sizes[i];
      arrays_.push_back(&files[i]->create(name, type, dimensions));
    }
  }

  void write(Range rows, hid_t as, const void* values) {
    const std::size_t bytes = arrays_[0]->row_size() * H5Tget_size(as);
    const char* next = static_cast<const char*>(values);
    std::size_t same = rows.first;
    while (same < rows.end() && place_(same) == 0) ++same;
    if (same == rows.end()) return append(0, rows.size, as, values);
    for (std::size_t row = rows.first; row < rows.end(); ++row, next += bytes) {
      const std::size_t i = place_(row);
      if (i < piles_.size()) piles_[i].insert(piles_[i].end(), next, next + bytes);
    }
    for (std::size_t i = 0; i < piles_.size(); ++i) {
      append(i, piles_[i].size() / bytes, as, piles_[i].data());
      // Sorted data fills one pile after another, and all must not keep room for a whole block.
      if (piles_[i].size() < piles_[i].capacity() / 4) piles_[i] = std::vector<char>();
      piles_[i].clear();
    }
  }

 private:
  void append(std::size_t file, std::size_t rows, hid_t as, const void* values) {
    arrays_[file]->write({written_[file], rows}, as, values);
    written_[file] += rows;
  }

  const RowPlaces& place_;
  std::vector<const hdf5::Array*> arrays_;
  std::vector<std::vector<char>> piles_;
  std::vector<std::size_t> written_;
};

double filled(double value, std::span<const double> fill, std::size_t feature) {
  return fill.empty() || std::isfinite(value) ? value : fill[feature];
}

bool all_finite(hid_t type, const void* values, std::size_t count) {
  if (H5Tget_class(type) != H5T_FLOAT) return true;
  if (H5Tget_size(type) == sizeof(float))
    return !first_not_finite({static_cast<const float*>(values), count});
  return !first_not_finite({static_cast<const double*>(values), count});
}

bool copy_dense(const SampleArray& x, const RowPlaces& place, std::span<hdf5::Writer* const> files,
                std::span<const double> fill) {
  Scatter scatter("x", x.type(), x.dimensions(), place, files);
  const hid_t as = fill.empty() ? x.type() : H5T_NATIVE_DOUBLE;
  std::vector<double> block;
  bool complete = true;
  for (const Range rows : x.blocks({0, x.rows()})) {
    block.resize(ceil_div(rows.size * x.row_size() * H5Tget_size(as), sizeof(double)));
    x.read(rows, as, block.data());
    complete = complete && all_finite(as, block.data(), rows.size * x.row_size());
    for (std::size_t i = 0; !fill.empty() && i < block.size(); ++i)
      block[i] = filled(block[i], fill, i % fill.size());
    scatter.write(rows, as, block.data());
  }
  return complete;
}

bool copy_sparse(const SampleArray& x, const RowPlaces& place, std::span<hdf5::Writer* const> files,
                 std::span<const double> fill) {
  // The values of a column that repeats may add up to more than a small integer holds.
  const hid_t type = H5Tget_size(x.type()) < sizeof(float) ? H5T_NATIVE_FLOAT : x.type();
  std::deque<CsrWriter> writers;
  for (hdf5::Writer* file : files) writers.emplace_back(*file, type);
  bool complete = true;
  for (const Range rows : x.blocks({0, x.rows()})) {
    const Samples block = x.read(rows);
    complete = complete && !first_not_finite(std::get<std::vector<double>>(block.values));
    for (std::size_t row = 0; row < rows.size; ++row) {
      const std::size_t i = place(rows.first + row);
      if (i >= writers.size()) continue;
      for_each_stored(block, row, [&](std::size_t j, double value) {
        writers[i].add(static_cast<std::uint32_t>(j), filled(value, fill, j));
      });
      writers[i].end_row();
    }
  }
  for (CsrWriter& writer : writers) writer.finish(x.row_size());
  return complete;
}

bool copy_labels(const LabelArray& y, const RowPlaces& place,
                 std::span<hdf5::Writer* const> files) {
  Scatter scatter("y", y.type(), {y.rows()}, place, files);
  bool complete = true;
  for (const Range rows : y.blocks()) {
    const std::vector<double> labels = y.read(rows);
    complete = complete && !first_not_finite(labels);
    scatter.write(rows, H5T_NATIVE_DOUBLE, labels.data());
  }
  return complete;
}

void write_group(const DataFile& source, std::span<const std::size_t> shard_of_row, Range group,
                 std::size_t shards, const Path& folder) {
  const std::size_t digits = std::max<std::size_t>(3, fmt::formatted_size("{}", shards - 1));
  std::deque<hdf5::Writer> writers;
  std::vector<hdf5::Writer*> files;
  for (std::size_t shard = group.first; shard < group.end(); ++shard) {
    files.push_back(&writers.emplace_back(folder / fmt::format("shard-{:0{}}.h5", shard, digits)));
  }
  // The place of an earlier group's row wraps around, and so is beyond the last too.
  copy_rows(source, [&](std::size_t row) { return shard_of_row[row] - group.first; }, files);
  for (hdf5::Writer& file : writers) file.commit();
}

}  // namespace

bool copy_rows(const DataFile& source, const RowPlaces& place, std::span<hdf5::Writer* const> files,
               std::span<const double> fill) {
  bool complete = (source.x.sparse() ? copy_sparse : copy_dense)(source.x, place, files, fill);
  if (source.y) complete = copy_labels(*source.y, place, files) && complete;
  const std::vector<std::string> names = source.label_names();
  const auto columns = read_columns(source.file);
  const auto dictionary = source.dictionary();
  const auto atoms = dictionary ? dictionary->read_all<double>() : std::vector<double>();
  for (hdf5::Writer* file : files) {
    file->write_list(label_names_dataset, names);
    if (columns) write_columns(*file, *columns);
    if (dictionary) file->write(dictionary_dataset, atoms, dictionary->dimensions());
  }
  return complete;
}

void write_shards(const DataSource& source, std::span<const std::size_t> shard_of_row,
                  std::size_t shards, const Path& folder) {
  constexpr std::size_t most_open_files = 256;
  const DataFile file(source.path, source);
  Draft draft(folder);
  if (mkdir(draft.path().c_str(), 0777) != 0) cannot_write(folder);
  for (std::size_t first = 0; first < shards; first += most_open_files) {
    write_group(file, shard_of_row, Range{0, shards}.piece(first, most_open_files), shards,
                draft.path());
  }
  // Old shards step aside all at once, so that a kill cannot leave a folder with only some.
  const Draft old(draft.target().string() + ".old");
  if (std::filesystem::exists(folder)) std::filesystem::rename(draft.target(), old.path());
  draft.commit();
}

}  // namespace dunlin
