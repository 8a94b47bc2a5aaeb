#include "data/commands.hpp"

#include "common/source_options.hpp"
#include "io/data_file.hpp"
#include "io/importer.hpp"
#include "io/test_split.hpp"

namespace dunlin::app {
namespace {

Columns columns_of(const Path& data) {
  const Path first = list_data_files(data)[0];
  if (auto columns = read_columns(hdf5::Reader(first))) return *std::move(columns);
  return {.features = DataFile(first, {{}, "x", {}}).shape.size()};
}

struct Outputs {
  std::string data;
  std::string test;
  std::optional<double> test_fraction;
  std::uint64_t seed = 0;
  bool overwrite = false;

  void prepare(const std::vector<Path>& inputs) const {
    if (test_fraction) require(test, "--test-out");
    if (test_fraction && !(*test_fraction > 0 && *test_fraction < 1)) {
      refuse("--test-fraction must be between 0 and 1, not {}", *test_fraction);
    }
    const auto place = [](const Path& path) { return weakly_canonical(absolute(path)); };
    if (!test.empty() && place(test) == place(data))
      refuse("--out and --test-out are the same file");
    if (!test.empty()) require_replaceable(test, overwrite, inputs);
    prepare_output(data, overwrite, inputs);
    if (!test.empty()) prepare_output(test, overwrite, inputs);
  }
};

std::string import_into(const ImportRequest& request, const Outputs& outputs) {
  constexpr double default_fraction = 0.2;
  const bool splits = !outputs.test.empty();
  hdf5::Writer file(splits ? outputs.data + ".all" : outputs.data, /*scratch=*/splits);
  std::string report = import_dataset(request, file);
  if (!splits) {
    file.commit();
    return report;
  }
  const Path all = file.close().path();
  hdf5::Writer train(outputs.data);
  hdf5::Writer test(outputs.test);
  split_off_test(DataFile(all, with_labels_if_any({}, hdf5::Reader(all))),
                 outputs.test_fraction.value_or(default_fraction), outputs.seed, train, test);
  for (Draft* whole : {&train.close(), &test.close()}) whole->commit();
  return report;
}

std::string describe(const std::string& path) {
  const DataFile file(path, {{}, "x", {}});
  return fmt::format("{}: {} samples of {}, {}", path, file.x.rows(), to_string(file.shape),
                     file.x.type_name());
}

}  // namespace

void import_data(const Arguments& arguments) {
  ImportRequest request;
  Outputs outputs;
  std::string input;
  std::string labels;
  std::string like;
  const Options own{
      positional("INPUT", "the samples: a file, an archive or a folder", input),
      positional("LABELS", "their labels, if those are an IDX or NPY file of their own", labels),
      option("out", "FILE", "the HDF5 file to write", outputs.data),
      option("test-out", "FILE", "split off a test set into this file", outputs.test),
      option("test-fraction", "F", "its share of the samples, by default 0.2",
             outputs.test_fraction),
      option("seed", "N", "decides which samples those are", outputs.seed),
      flag("overwrite", "replace the files if they exist", outputs.overwrite),
      option("like", "FILE", "encode the columns as in this imported file", like)};
  parse(arguments, joined({own, source_options(request)}));
  require(input, "INPUT");
  require(outputs.data, "--out");
  require_readable(input);
  request.input = input;
  request.labels = labels;
  if (!like.empty()) request.like = columns_of(like);

  outputs.prepare({input, labels, like});
  const std::string report = import_into(request, outputs);
  const std::size_t remarks = std::min(report.find('\n'), report.size());
  fmt::print("{} ({}){}\n", describe(outputs.data), report.substr(0, remarks),
             report.substr(remarks));
  if (!outputs.test.empty()) fmt::print("{}\n", describe(outputs.test));
}

}  // namespace dunlin::app
