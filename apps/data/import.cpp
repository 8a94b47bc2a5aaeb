#include "data/commands.hpp"

#include "io/data_file.hpp"
#include "io/importer.hpp"

namespace dunlin::app {
namespace {

Columns columns_of(const Path& data) {
  const DataFile file(list_data_files(data)[0], {{}, "x", {}});
  return read_columns(file.file).value_or(Columns{.features = file.shape.size()});
}

}  // namespace

void import_data(const Arguments& arguments) {
  ImportRequest request;
  std::string input;
  std::string labels;
  std::string like;
  std::string out;
  bool overwrite = false;
  parse(arguments,
        {positional("INPUT", "the samples: a file, an archive or a folder", input),
         positional("LABELS", "their labels, if those are an IDX or NPY file of their own", labels),
         option("out", "FILE", "the HDF5 file to write", out),
         option("label", "COLUMN",
                "a table's label, by name or number (by default the last column); of CIFAR-100, "
                "fine or coarse",
                request.label),
         flag("no-label", "the samples have no labels", request.no_label),
         option("missing", "drop|mean|zero", "what to do about a table's missing cells",
                request.missing),
         option("like", "FILE", "encode the columns as in this imported file", like),
         option("x", "NAME", "the array that holds the samples", request.x),
         option("y", "NAME", "the array of labels or targets", request.y),
         flag("transpose", "the array's last axis counts the samples", request.transpose),
         option("part", "train|test", "the part of CIFAR to take", request.part),
         flag("overwrite", "replace --out if it exists", overwrite)});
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
