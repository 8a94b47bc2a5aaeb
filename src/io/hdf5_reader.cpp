#include "io/hdf5_reader.hpp"

#include "base/fail.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>

namespace dunlin::hdf5 {
namespace {

void require_filters(hid_t layout, const Array& array) {
  for (int i = 0; i < H5Pget_nfilters(layout); ++i) {
    std::array<char, 64> name{};
    const H5Z_filter_t filter =
        H5Pget_filter2(layout, i, nullptr, nullptr, nullptr, name.size(), name.data(), nullptr);
    if (H5Zfilter_avail(filter) > 0) continue;
    refuse(
        "{} is compressed with '{}', for which HDF5 finds no plugin; install one, or set "
        "HDF5_PLUGIN_PATH",
        array.name(), name.data());
  }
}

/// Sources are looked for beside the file, and then where their names lead.
void require_sources(hid_t layout, const Path& path, const Array& array) {
  std::size_t count = 0;
  H5Pget_virtual_count(layout, &count);
  for (std::size_t i = 0; i < count; ++i) {
    const auto text = [&](auto get) {
      std::string value(std::max<ssize_t>(get(layout, i, nullptr, 0), 0), '\0');
      get(layout, i, value.data(), value.size() + 1);
      return value;
    };
    const Path source = text(H5Pget_virtual_filename);
    const std::string name = text(H5Pget_virtual_dsetname);
    const std::array<Path, 3> places{source == "." ? path : path.parent_path() / source, source,
                                     path.parent_path() / source.filename()};
    const auto* found = std::find_if(places.begin(), places.end(), [](const Path& place) {
      return std::filesystem::is_regular_file(place);
    });
    if (found == places.end() || !Reader(*found).has(name)) {
      refuse("{} is virtual, and its source {} in {} is missing", array.name(), name,
             source.string());
    }
  }
}

/// Room for all the chunks that one row touches, so that none is decompressed twice.
Handle chunk_cache(hid_t layout, const Array& array) {
  constexpr std::size_t most_bytes = 1 << 30;
  constexpr std::size_t slots = 100'003;
  Dimensions chunk(array.dimensions().size());
  H5Pget_chunk(layout, static_cast<int>(chunk.size()), chunk.data());
  Handle access = H5Pcreate(H5P_DATASET_ACCESS);
  H5Pset_chunk_cache(access, slots,
                     std::min<std::size_t>(4 * chunk[0] * array.row_bytes(), most_bytes), 0);
  return access;
}

}  // namespace

Reader::Reader(Path path) : path_(std::move(path)) {
  require_readable(path_);
  const Attempt attempt(Status::bad_input, "cannot read " + path_.string());
  file_ = attempt.check(H5Fopen(path_.c_str(), H5F_ACC_RDONLY, file_access()));
  if (H5Aexists(file_, format_attribute) <= 0) return;
  const Handle attribute = attempt.check(H5Aopen(file_, format_attribute, H5P_DEFAULT));
  const Handle space = attempt.check(H5Aget_space(attribute));
  int version = 0;
  if (H5Sget_simple_extent_npoints(space) == 1) H5Aread(attribute, H5T_NATIVE_INT, &version);
  if (version > format_version) {
    refuse("{} has format version {}, which needs a newer Dunlin", path_.string(), version);
  }
}

bool Reader::has(const std::string& name) const {
  const Attempt quiet(Status::bad_input, {});
  return Handle(H5Dopen2(file_, name.c_str(), H5P_DEFAULT)) >= 0;
}

Array Reader::open(const std::string& name) const {
  const std::string absolute = Path("/") / name;
  if (has(name + "/indptr"))
    refuse("{} of {} is sparse, and Dunlin reads only dense samples", absolute, path_.string());
  if (!has(name)) refuse("{} has no dataset {}; it holds {}", path_.string(), absolute, contents());
  const std::string title = fmt::format("{} of {}", absolute, path_.string());
  const Attempt attempt(Status::bad_input, "cannot read " + title);
  Handle access = H5Pcreate(H5P_DATASET_ACCESS);
  {
    Handle dataset = attempt.check(H5Dopen2(file_, name.c_str(), H5P_DEFAULT));
    const Handle layout = attempt.check(H5Dget_create_plist(dataset));
    const bool stored = H5Dget_storage_size(dataset) > 0;
    const Array array(std::move(dataset), title);
    require_filters(layout, array);
    if (H5Pget_layout(layout) == H5D_CHUNKED) access = chunk_cache(layout, array);
    if (H5Pget_layout(layout) == H5D_VIRTUAL) {
      require_sources(layout, path_, array);
    } else if (!stored && array.rows() * array.row_size() > 0) {
      refuse("{} was created but never written", title);
    }
  }
  return {attempt.check(H5Dopen2(file_, name.c_str(), access)), title};
}

std::string Reader::contents() const {
  constexpr hsize_t most_listed = 12;
  H5G_info_t root{};
  H5Gget_info(file_, &root);
  std::vector<std::string> names;
  for (hsize_t i = 0; i < std::min(root.nlinks, most_listed); ++i) {
    std::array<char, 128> name{};
    H5Lget_name_by_idx(file_, ".", H5_INDEX_NAME, H5_ITER_INC, i, name.data(), name.size(),
                       H5P_DEFAULT);
    names.push_back(fmt::format("/{}", name.data()));
  }
  if (root.nlinks > most_listed) names.emplace_back("...");
  return names.empty() ? "nothing" : fmt::format("{} (--x and --y choose)", fmt::join(names, ", "));
}

}  // namespace dunlin::hdf5
