#include "data/commands.hpp"

#include "base/fail.hpp"
#include "io/data_file.hpp"
#include "io/importer.hpp"

namespace dunlin::app {

void import_data(const Arguments& arguments) {
  std::string input;
  std::string labels;
  std::string out;
  std::string part = "train";
  std::string label = "fine";
  bool overwrite = false;
  parse(arguments,
        {positional("INPUT", "the samples: a file, an archive or a folder", input),
         positional("LABELS", "their labels, if those are an IDX file of their own", labels),
         option("out", "FILE", "the HDF5 file to write", out),
         option("part", "train|test", "the part of CIFAR to take", part),
         option("label", "fine|coarse", "the labels of CIFAR-100 to take", label),
         flag("overwrite", "replace --out if it exists", overwrite)});
  require(input, "INPUT");
  require(out, "--out");
  require_readable(input);

  auto importer = std::filesystem::is_directory(input) ? import_image_folders : import_idx;
  if (looks_like_cifar(input)) importer = import_cifar;
  if (importer != import_idx && !labels.empty()) {
    refuse("only IDX takes a second file, and {} brings its own labels", input);
  }
  if (importer != import_cifar && (part != "train" || label != "fine")) {
    refuse("--part and --label apply only to CIFAR's binary version");
  }
  prepare_output(out, overwrite, {input, labels});
  hdf5::Writer file(out);
  const std::string taken = importer({input, labels, part, label}, file);
  file.commit();
  const DataFile written(out, {{}, "x", {}});
  fmt::print("{}: {} samples of {}, {} ({})\n", out, written.x.rows(), to_string(written.shape),
             written.x.type_name(), taken);
}

}  // namespace dunlin::app
