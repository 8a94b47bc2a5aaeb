#include "data/commands.hpp"

#include "base/choice.hpp"
#include "base/resources.hpp"
#include "data/splits.hpp"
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

std::vector<std::size_t> split_rows(const DataFile& file, const std::string& split,
                                    std::size_t shards, std::uint64_t seed) {
  enum class Rule { iid, sorted, dirichlet };
  const Rule rule = choose<Rule>(
      "split", split,
      {{"iid", Rule::iid}, {"sorted", Rule::sorted}, {"dirichlet:A", Rule::dirichlet}});
  if (rule == Rule::iid) return split_iid(file.x.rows(), shards, seed);
  if (!file.y)
    refuse("--split {} needs labels, and {} has none; --y names them", split, file.x.name());
  const std::vector<double> labels = file.y->read({0, file.y->rows()});
  require_finite<double>(file.y->name(), labels, 0);
  if (rule == Rule::sorted) return split_sorted(labels, shards);
  const double alpha = argument_of("split", split);
  if (!(alpha >= 1e-6 && alpha <= 1e9))
    refuse("--split dirichlet:A needs 1e-6 <= A <= 1e9, not {}", alpha);
  if (std::any_of(labels.begin(), labels.end(), [](double y) { return y != std::floor(y); })) {
    refuse("--split dirichlet:A needs classes, and {} holds fractions; use --split sorted",
           file.y->name());
  }
  return split_dirichlet(labels, shards, alpha, seed);
}

}  // namespace

void shard(const Arguments& arguments) {
  DataSource source;
  std::size_t shards = 8;
  std::string split = "iid";
  std::uint64_t seed = 0;
  std::string out;
  bool overwrite = false;
  parse(arguments,
        {positional("DATA", "an HDF5 file", source.path),
         option("shards", "N", "how many to make", shards),
         option("split", "RULE",
                "iid, sorted (by label) or dirichlet:A (skewed, the more for small A)", split),
         option("seed", "N", "decides the split", seed),
         option("x", "NAME", "the dataset that holds the samples", source.x),
         option("y", "NAME", "the dataset of labels or targets", source.y),
         option("out", "DIR", "the folder to write", out),
         flag("overwrite", "replace the shards that the folder holds", overwrite)});
  require(source.path, "DATA");
  require(out, "--out");

  source = with_labels_if_any(source, hdf5::Reader(source.path));
  const DataFile file(source.path, source);
  const std::size_t rows = file.x.rows();
  require_range("shards", shards, 1, std::min<std::size_t>(rows, 1'000'000));
  require_own_memory(4 * sizeof(double) * static_cast<double>(rows), "splitting " + source.path);
  const std::vector<std::size_t> shard_of_row = split_rows(file, split, shards, seed);
  const Path folder = std::filesystem::weakly_canonical(std::filesystem::absolute(out));
  prepare_folder(folder, overwrite, source.path);
  write_shards(source, shard_of_row, shards, folder);
  fmt::print("{}: {} samples in {} shards\n", out, rows, shards);
}

}  // namespace dunlin::app
