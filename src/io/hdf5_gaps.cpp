#include "base/fail.hpp"
#include "io/hdf5_reader.hpp"

#include <algorithm>
#include <array>

// HDF5 reads as zeros whatever part of a dataset is not there.

namespace dunlin::hdf5 {
namespace {

void require_chunks(hid_t data, hid_t layout, const std::string& title) {
  const Handle space = H5Dget_space(data);
  Dimensions sides(H5Sget_simple_extent_ndims(space));
  Dimensions chunk(sides.size());
  H5Sget_simple_extent_dims(space, sides.data(), nullptr);
  H5Pget_chunk(layout, static_cast<int>(chunk.size()), chunk.data());
  hsize_t all = 1;
  for (std::size_t i = 0; i < sides.size(); ++i) all *= ceil_div(sides[i], chunk[i]);
  hsize_t written = all;
  H5Dget_num_chunks(data, space, &written);
  if (written >= all) return;
  refuse("only {} of the {} chunks of {} were written, and it names no fill value for the others",
         written, all, title);
}

void require_raw_files(hid_t layout, hsize_t bytes, const std::string& title) {
  for (int i = 0; i < H5Pget_external_count(layout) && bytes > 0; ++i) {
    std::array<char, 4096> name{};
    off_t start = 0;
    hsize_t most = 0;
    H5Pget_external(layout, i, name.size() - 1, name.data(), &start, &most);
    const hsize_t share = std::min(bytes, most);
    // A file that is not found counts as endless here, and HDF5 reports it.
    std::error_code ignored;
    if (std::filesystem::file_size(name.data(), ignored) < start + share) {
      refuse("{} lies in {}, which is truncated", title, name.data());
    }
    bytes -= share;
  }
}

}  // namespace

void Reader::require_written(hid_t data, const std::string& name, bool whole, int depth) const {
  const Handle layout = H5Dget_create_plist(data);
  if (H5Pget_layout(layout) == H5D_VIRTUAL) return require_sources(layout, name, depth);
  const Handle type = H5Dget_type(data);
  const hssize_t size = H5Sget_simple_extent_npoints(Handle(H5Dget_space(data)));
  if (size <= 0 || H5Tget_class(type) == H5T_OPAQUE) return;
  if (H5Dget_storage_size(data) == 0) refuse("{} was created but never written", title(name));
  if (!whole) return;
  require_raw_files(layout, size * H5Tget_size(type), title(name));
  H5D_fill_value_t fill = H5D_FILL_VALUE_UNDEFINED;
  H5Pfill_value_defined(layout, &fill);
  if (H5Pget_layout(layout) == H5D_CHUNKED && fill != H5D_FILL_VALUE_USER_DEFINED) {
    require_chunks(data, layout, title(name));
  }
}

// They are looked for beside the file, and then where their names lead.
void Reader::require_sources(hid_t layout, const std::string& name, int depth) const {
  constexpr int deepest = 8;
  if (depth == deepest) refuse("{} is virtual, and its sources lead in a circle", title(name));
  std::size_t count = 0;
  H5Pget_virtual_count(layout, &count);
  for (std::size_t i = 0; i < count; ++i) {
    const auto text = [&](auto get) {
      std::string value(std::max<ssize_t>(get(layout, i, nullptr, 0), 0), '\0');
      get(layout, i, value.data(), value.size() + 1);
      return value;
    };
    const Path source = text(H5Pget_virtual_filename);
    const std::string part = text(H5Pget_virtual_dsetname);
    const std::array<Path, 3> places{source == "." ? path_ : path_.parent_path() / source, source,
                                     path_.parent_path() / source.filename()};
    const auto* found = std::find_if(places.begin(), places.end(), [](const Path& place) {
      return std::filesystem::is_regular_file(place);
    });
    const auto file = found != places.end() ? std::optional<Reader>(*found) : std::nullopt;
    if (!file || !file->has(part)) {
      refuse("{} is virtual, and its source {} in {} is missing", title(name), part,
             source.string());
    }
    // A view of a part may be there just to leave out what was never written.
    const Handle data = file->dataset(part);
    const hssize_t used = H5Sget_select_npoints(Handle(H5Pget_virtual_vspace(layout, i)));
    const bool whole = used >= H5Sget_simple_extent_npoints(Handle(H5Dget_space(data)));
    file->require_written(data, part, whole, depth + 1);
  }
}

}  // namespace dunlin::hdf5
