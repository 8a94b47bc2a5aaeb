#include "io/importer.hpp"

#include "base/choice.hpp"
#include "io/image.hpp"
#include "io/input_stream.hpp"
#include "io/text.hpp"

#include <algorithm>
#include <fstream>

namespace dunlin {
namespace {

struct SourceFormat {
  std::string_view name;
  std::string (*import)(const ImportRequest&, hdf5::Writer&);
  std::vector<std::string_view> options;  ///< those that apply to it
};

SourceFormat recognise(const Path& input) {
  if (looks_like_arrays(input)) {
    return {"a file of arrays",
            import_arrays,
            {"a second file", "--no-label", "--x", "--y", "--transpose", "--missing"}};
  }
  if (looks_like_cifar(input)) return {"CIFAR", import_cifar, {"--part", "--label"}};
  if (std::filesystem::is_directory(input))
    return {"a folder of images", import_image_folders, {"--no-label"}};
  if (is_image(input)) return {"an image", import_image_folders, {"--no-label"}};
  const std::string start = InputStream(input).read_text(512);
  if (start.starts_with(std::string(2, '\0'))) return {"IDX", import_idx, {"a second file"}};
  if (start.starts_with("PK\3\4") || std::ranges::count(start, '\0') > 1) {
    refuse(
        "{} is not in a format that import reads (see --help); if it is a spreadsheet or text, {}",
        input.string(), save_as_utf8);
  }
  if (looks_like_libsvm(input)) return {"LIBSVM", import_libsvm, {"--no-label"}};
  return {"a table",
          import_table,
          {"--label", "--no-label", "--missing", "--na", "--separator", "--decimal", "--dates",
           "--header", "--ignore", "--categorical", "--keep"}};
}

void require_applicable(const ImportRequest& request, const SourceFormat& format) {
  const std::pair<std::string_view, bool> options[] = {
      {"a second file", !request.labels.empty()},
      {"--part", !request.part.empty() && request.part != "train"},
      {"--label", !request.label.empty()},
      {"--no-label", request.no_label},
      {"--x", !request.x.empty()},
      {"--y", !request.y.empty()},
      {"--transpose", request.transpose},
      {"--missing", !request.missing.empty()},
      {"--na", !request.na.empty()},
      {"--separator", !request.separator.empty()},
      {"--decimal", !request.decimal.empty()},
      {"--dates", !request.dates.empty()},
      {"--header", !request.header.empty()},
      {"--ignore", !request.ignore.empty()},
      {"--categorical", !request.categorical.empty()},
      {"--keep", !request.keep.empty()}};
  for (const auto& [option, given] : options) {
    if (!given || std::ranges::contains(format.options, option)) continue;
    refuse("{} is {}, to which {} does not apply", request.input.string(), format.name, option);
  }
}

/// A source is read more than once, which a pipe cannot be.
Path rereadable(const Path& source, const Draft& copy) {
  namespace fs = std::filesystem;
  if (!fs::is_fifo(source) && !fs::is_socket(source)) return source;
  std::ifstream pipe(source, std::ios::binary);
  if (pipe.peek() == EOF) refuse("{} is empty", source.string());
  if (!(std::ofstream(copy.path(), std::ios::binary) << pipe.rdbuf() << std::flush) ||
      pipe.peek() != EOF) {
    cannot_write(copy.target());
  }
  return copy.path();
}

}  // namespace

bool looks_like_table(const Path& input) {
  return std::filesystem::is_regular_file(input) && recognise(input).import == import_table;
}

std::string missing_rule(const std::string& option) {
  if (option.empty()) return {};
  return choose<std::string>("missing", option,
                             {{"drop", "drop"}, {"mean", "mean"}, {"zero", "zero"}});
}

std::string import_dataset(const ImportRequest& given, hdf5::Writer& out) {
  require_readable(given.input);
  const Draft input(out.target().string() + ".input");
  const Draft labels(out.target().string() + ".labels");
  ImportRequest request = given;
  request.input = rereadable(given.input, input);
  request.labels = rereadable(given.labels, labels);
  const SourceFormat format = recognise(request.input);
  require_applicable(request, format);
  return format.import(request, out);
}

}  // namespace dunlin
