#include "io/importer.hpp"

#include "base/fail.hpp"

#include <algorithm>

namespace dunlin {
namespace {

struct SourceFormat {
  std::string_view name;
  std::string (*import)(const ImportRequest&, hdf5::Writer&);
  std::vector<std::string_view> options;  ///< those that apply to it
};

SourceFormat recognise(const Path& input) {
  if (looks_like_cifar(input)) return {"CIFAR", import_cifar, {"--part", "--label"}};
  if (std::filesystem::is_directory(input)) return {"a folder of images", import_image_folders, {}};
  return {"IDX", import_idx, {"a second file"}};
}

void require_applicable(const ImportRequest& request, const SourceFormat& format) {
  const std::pair<std::string_view, bool> options[] = {
      {"a second file", !request.labels.empty()},
      {"--part", !request.part.empty() && request.part != "train"},
      {"--label", !request.label.empty()},
      {"--no-label", request.no_label},
      {"--x", !request.x.empty()},
      {"--y", !request.y.empty()},
      {"--transpose", request.transpose}};
  for (const auto& [option, given] : options) {
    if (!given || std::ranges::count(format.options, option) > 0) continue;
    refuse("{} is {}, to which {} does not apply", request.input.string(), format.name, option);
  }
}

}  // namespace

std::string import_dataset(const ImportRequest& request, hdf5::Writer& out) {
  require_readable(request.input);
  const SourceFormat format = recognise(request.input);
  require_applicable(request, format);
  return format.import(request, out);
}

}  // namespace dunlin
