#include "io/sharding.hpp"

#include "io/data_file.hpp"
#include "io/hdf5_writer.hpp"

#include <fmt/format.h>
#include <sys/stat.h>

#include <algorithm>
#include <cstdio>

namespace dunlin {
namespace {

/// Streams `from`, and sends each row of the shards in `group` to its file.
void scatter(const hdf5::Array& from, const std::string& name,
             std::span<const std::size_t> shard_of_row, Range group,
             std::deque<hdf5::Writer>& files) {
  const auto place = [&](std::size_t row) { return shard_of_row[row] - group.first; };
  std::vector<std::size_t> sizes(group.size);
  for (std::size_t row = 0; row < from.rows(); ++row) {
    if (place(row) < group.size) ++sizes[place(row)];
  }
  std::vector<const hdf5::Array*> arrays;
  for (std::size_t i = 0; i < group.size; ++i) {
    hdf5::Dimensions dimensions = from.dimensions();
    dimensions[0] = sizes[i];
    arrays.push_back(&files[i].create(name, from.type(), dimensions));
  }

  const std::size_t bytes = from.row_bytes();
  const std::size_t block_rows = rows_per_block(bytes);
  std::vector<char> block;
  std::vector<std::vector<char>> piles(group.size);
  std::vector<std::size_t> written(group.size);
  for (std::size_t first = 0; first < from.rows(); first += block_rows) {
    const Range rows = Range{0, from.rows()}.piece(first, block_rows);
    block.resize(rows.size * bytes);
    from.read(rows, from.type(), block.data());
    for (std::size_t i = 0; i < rows.size; ++i) {
      if (place(first + i) >= group.size) continue;
      std::vector<char>& pile = piles[place(first + i)];
      pile.insert(pile.end(), &block[i * bytes], &block[i * bytes] + bytes);
    }
    for (std::size_t i = 0; i < group.size; ++i) {
      arrays[i]->write({written[i], piles[i].size() / bytes}, from.type(), piles[i].data());
      written[i] += piles[i].size() / bytes;
      piles[i].clear();
    }
  }
}

void write_group(const DataFile& source, std::span<const std::size_t> shard_of_row, Range group,
                 std::size_t shards, const Path& folder) {
  const std::size_t digits = std::max<std::size_t>(3, fmt::formatted_size("{}", shards - 1));
  std::deque<hdf5::Writer> files;
  for (std::size_t shard = group.first; shard < group.end(); ++shard) {
    files.emplace_back(folder / fmt::format("shard-{:0{}}.h5", shard, digits));
  }
  scatter(source.x, "x", shard_of_row, group, files);
  if (source.y) scatter(*source.y, "y", shard_of_row, group, files);
  const std::vector<std::string> names = source.label_names();
  const auto dictionary = source.dictionary();
  const auto atoms = dictionary ? dictionary->read_all<double>() : std::vector<double>();
  for (hdf5::Writer& file : files) {
    file.write_list(label_names_dataset, names);
    if (dictionary) file.write(dictionary_dataset, atoms, dictionary->dimensions());
    file.commit();
  }
}

}  // namespace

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
