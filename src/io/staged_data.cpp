#include "io/staged_data.hpp"

#include "base/choice.hpp"
#include "io/data_file.hpp"
#include "io/image.hpp"

namespace dunlin {

bool is_dataset(const Path& path) {
  if (std::filesystem::is_directory(path)) return std::ranges::any_of(list_folder(path), is_shard);
  const hdf5::Attempt quiet(Status::bad_input, {});
  return std::filesystem::is_regular_file(path) && H5Fis_hdf5(path.c_str()) > 0;
}

StagedData::StagedData(ImportRequest request, const Path& output) : source_{request.input} {
  if (lower_case(request.missing) == "drop") {
    refuse("every row gets a row of {}, so --missing cannot be drop; choose mean or zero",
           output.string());
  }
  require_readable(request.input);
  if (is_dataset(request.input) && request.labels.empty() && request.missing.empty() &&
      !request.transpose) {
    if (!request.x.empty()) source_.x = request.x;
    if (!request.y.empty() || request.no_label) source_.y = request.y;
  } else {
    request.every_row = true;
    remarks_ = import_dataset(request, copy_.emplace(output.string() + ".h5", /*scratch=*/true));
    remarks_.erase(0, remarks_.find('\n'));
    source_.path = copy_->close().path();
    const std::optional<Columns> columns = read_columns(hdf5::Reader(source_.path));
    const bool pictures = std::filesystem::is_directory(request.input) || is_image(request.input);
    if (columns && columns->bits && pictures && !is_dataset(request.input))
      images_ = list_image_files(request);
  }
  if (source_.y.empty()) return;
  source_ = with_labels_if_any(source_, hdf5::Reader(list_data_files(source_.path)[0]));
}

}  // namespace dunlin
