#include "data/commands.hpp"

#include "base/choice.hpp"
#include "io/data_file.hpp"
#include "io/sharding.hpp"

namespace dunlin::app {
namespace {

/// An empty folder may be filled, and with `overwrite` one of shards alone may be replaced.
void prepare_folder(const Path& out, bool overwrite, const Path& input) {
  namespace fs = std::filesystem;
  const bool exists = fs::exists(out);
  if (exists && !fs::is_directory(out)) refuse("--out {} is a file, not a folder", out.string());
  prepare_output(out, overwrite || (exists && fs::is_empty(out)));
  if (!exists) return;
  for (const auto& entry : fs::directory_iterator(out)) {
    if (is_shard(entry) && !fs::equivalent(entry, input)) continue;
    refuse("{} would be lost with the old shards; choose another --out", entry.path().string());
  }
}

}  // namespace

DataSource with_labels_if_any(DataSource source, const std::string& file) {
  if (source.y == DataSource().y && !hdf5::Reader(file).has(source.y)) source.y.clear();
  return source;
}

void shard(const Arguments& arguments) {
  DataSource source;
  std::size_t shards = 8;
  std::string split = "iid";
  std::uint64_t seed = 0;
  std::string out;
  bool overwrite = false;
  parse(arguments, {positional("DATA", "an HDF5 file", source.path),
                    option("shards", "N", "how many to make", shards),
                    option("split", "RULE", "iid deals the rows at random", split),
                    option("seed", "N", "decides the split", seed),
                    option("x", "NAME", "the dataset that holds the samples", source.x),
                    option("y", "NAME", "the dataset of labels or targets", source.y),
                    option("out", "DIR", "the folder to write", out),
                    flag("overwrite", "replace the shards that the folder holds", overwrite)});
  require(source.path, "DATA");
  require(out, "--out");
  const auto rule = choose<decltype(&split_iid)>("split", split, {{"iid", split_iid}});
  source = with_labels_if_any(source, source.path);
  const std::size_t rows = DataFile(source.path, source).x.rows();
  require_range("shards", shards, 1, std::min<std::size_t>(rows, 1'000'000));
  const Path folder = std::filesystem::weakly_canonical(std::filesystem::absolute(out));
  prepare_folder(folder, overwrite, source.path);
  write_shards(source, rule(rows, shards, seed), shards, folder);
  fmt::print("{}: {} samples in {} shards\n", out, rows, shards);
}

}  // namespace dunlin::app
