#include "data/commands.hpp"

#include "io/data_file.hpp"
#include "io/importer.hpp"

namespace dunlin::app {
namespace {

Columns columns_of(const Path& data) {
  const DataFile file(list_data_files(data)[0], {{}, "x", {}});
  return read_columns(file.file).value_or(Columns{.features = file.shape.size()});
}

Options source_options(ImportRequest& r) {
  return {
      option("label", "COLUMN",
             "a table's label, by name or number (by default the last column); of CIFAR-100, fine "
             "or coarse",
             r.label),
      flag("no-label", "the samples have no labels", r.no_label),
      option("missing", "drop|mean|zero", "what to do about missing cells", r.missing),
      option("na", "WORD,...", "more words that stand for a missing cell", r.na),
      option("ignore", "COLUMN,...", "columns to leave out", r.ignore),
      option("categorical", "COLUMN,...", "columns whose every value is a category", r.categorical),
      option("keep", "COLUMN,...", "columns that only look like identifiers", r.keep),
      option("separator", "CHARACTER", "between cells; also tab or space", r.separator),
      option("decimal", "point|comma", "the decimal mark", r.decimal),
      option("dates", "dmy|mdy", "the order in dates such as 01/02/2024", r.dates),
      option("header", "LINE|none", "the line that names the columns", r.header),
      option("x", "NAME", "the array that holds the samples", r.x),
      option("y", "NAME", "the array of labels or targets", r.y),
      flag("transpose", "the array's last axis counts the samples", r.transpose),
      option("part", "train|test", "the part of CIFAR to take", r.part)};
}

}  // namespace

void import_data(const Arguments& arguments) {
  ImportRequest request;
  std::string input;
  std::string labels;
  std::string like;
  std::string out;
  bool overwrite = false;
  Options options{
      positional("INPUT", "the samples: a file, an archive or a folder", input),
      positional("LABELS", "their labels, if those are an IDX or NPY file of their own", labels),
      option("out", "FILE", "the HDF5 file to write", out),
      flag("overwrite", "replace --out if it exists", overwrite),
      option("like", "FILE", "encode the columns as in this imported file", like)};
  std::ranges::move(source_options(request), std::back_inserter(options));
  parse(arguments, options);
  require(input, "INPUT");
  require(out, "--out");
  require_readable(input);
  request.input = input;
  request.labels = labels;
  if (!like.empty()) request.like = columns_of(like);

  prepare_output(out, overwrite, {input, labels, like});
  hdf5::Writer file(out);
  const std::string report = import_dataset(request, file);
  file.commit();
  const DataFile written(out, {{}, "x", {}});
  const std::size_t remarks = std::min(report.find('\n'), report.size());
  fmt::print("{}: {} samples of {}, {} ({}){}\n", out, written.x.rows(), to_string(written.shape),
             written.x.type_name(), report.substr(0, remarks), report.substr(remarks));
}

}  // namespace dunlin::app
