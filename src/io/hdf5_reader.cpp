#include "io/hdf5_reader.hpp"

#include "base/fail.hpp"
#include "base/resources.hpp"
#include "io/hdf5_lzf.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <fstream>

namespace dunlin::hdf5 {
namespace {

void require_filters(hid_t layout, const Array& array) {
  for (int i = 0; i < H5Pget_nfilters(layout); ++i) {
    std::array<char, 64> name{};
    const H5Z_filter_t filter =
        H5Pget_filter2(layout, i, nullptr, nullptr, nullptr, name.size(), name.data(), nullptr);
    if (filter == lzf_filter && H5Zfilter_avail(filter) <= 0) register_lzf();
    if (H5Zfilter_avail(filter) > 0) continue;
    refuse(
        "{} is compressed with '{}', for which HDF5 finds no plugin; install one, or set "
        "HDF5_PLUGIN_PATH",
        array.name(), name.data());
  }
}

/// Room for all the chunks that one slice touches, so that none is decompressed twice.
Handle chunk_cache(hid_t layout, const Array& array, std::size_t axis) {
  constexpr double most_bytes = 1 << 30;
  constexpr std::size_t slots = 100'003;
  Dimensions chunk(array.dimensions().size());
  H5Pget_chunk(layout, static_cast<int>(chunk.size()), chunk.data());
  const std::size_t each = H5Tget_size(array.type());
  auto chunk_bytes = static_cast<double>(each);
  for (const hsize_t side : chunk) chunk_bytes *= static_cast<double>(side);
  if (H5Pget_nfilters(layout) > 0)
    require_own_memory(3 * chunk_bytes, "a compressed chunk of " + array.name());
  const auto touched = static_cast<double>(chunk[axis] * array.slice_size(axis) * each);
  Handle access = H5Pcreate(H5P_DATASET_ACCESS);
  H5Pset_chunk_cache(access, slots,
                     static_cast<std::size_t>(std::max(
                         std::min({4 * touched, most_bytes, memory_below_limit() / 2}), 0.0)),
                     0.0);
  return access;
}

}  // namespace

std::string title_of(const std::string& name, const Path& file) {
  const Path absolute = (Path("/") / name).lexically_normal();
  if (absolute == "/" || absolute.filename() == unnamed_array) return file;
  return fmt::format("{} of {}", absolute.string(), file.string());
}

Reader::Reader(Path path, Path shown) : path_(std::move(path)), shown_(std::move(shown)) {
  require_readable(path_);
  const Attempt attempt(Status::bad_input, "cannot read " + path_.string());
  file_ = attempt.check(H5Fopen(path_.c_str(), H5F_ACC_RDONLY, file_access()));
  for (const double version : attributes("/").numbers(format_attribute)) {
    if (version <= format_version) continue;
    refuse("{} has format version {}, which needs a newer Dunlin", path_.string(), version);
  }
}

bool Reader::has(const std::string& name) const {
  const Attempt quiet(Status::bad_input, {});
  return Handle(H5Dopen2(file_, name.c_str(), H5P_DEFAULT)) >= 0;
}

bool Reader::has_array(const std::string& name) const {
  return has(name) && attributes(name).text("CLASS") != "DIMENSION_SCALE";
}

bool Reader::is_sparse(const std::string& name) const {
  const bool of_scipy = has(name + "/format") && has(name + "/shape") && has(name + "/data");
  return has(name + "/indptr") || of_scipy || attributes(name).has("MATLAB_sparse");
}

bool Reader::is_ours() const { return path_ == shown_ && attributes("/").has(format_attribute); }

Handle Reader::dataset(const std::string& name) const {
  if (!has(name)) {
    refuse("{} has no dataset {}; it holds {}", shown_.string(),
           (Path("/") / name).lexically_normal().string(), contents());
  }
  return H5Dopen2(file_, name.c_str(), H5P_DEFAULT);
}

Array Reader::open(const std::string& name, std::size_t axis) const {
  const Attempt attempt(Status::bad_input, "cannot read " + title(name));
  Handle access = H5Pcreate(H5P_DATASET_ACCESS);
  {
    Handle first = dataset(name);
    const Handle layout = attempt.check(H5Dget_create_plist(first));
    require_written(first, name);
    const Array array(std::move(first), title(name));
    require_filters(layout, array);
    if (H5Pget_layout(layout) == H5D_CHUNKED) access = chunk_cache(layout, array, axis);
  }
  return {attempt.check(H5Dopen2(file_, name.c_str(), access)), title(name)};
}

Attributes Reader::attributes(const std::string& name) const {
  const Attempt quiet(Status::bad_input, {});
  return Attributes(H5Oopen(file_, name.c_str(), H5P_DEFAULT));
}

Order Reader::order(const std::string& name) const {
  if (attributes(name).has(fortran_attribute)) return Order::fortran;
  if (is_sparse(name)) return Order::rows;
  std::string user_block(32, '\0');
  std::ifstream(path_, std::ios::binary).read(user_block.data(), std::ssize(user_block));
  for (const char* writer : {"MATLAB 7.3", "HDF5-based Julia", "Julia data file"}) {
    if (user_block.starts_with(writer)) return Order::columns;
  }
  return attributes(name).has("MATLAB_class") ? Order::columns : Order::rows;
}

Dimensions Reader::dimensions(const std::string& name) const {
  if (!is_sparse(name)) return Array(dataset(name), title(name)).dimensions();
  std::vector<double> sides = attributes(name).numbers("shape");
  if (sides.empty()) sides = attributes(name).numbers("h5sparse_shape");
  if (sides.empty() && has(name + "/shape") && dimensions(name + "/shape") == Dimensions{2}) {
    sides = open(name + "/shape").read_all<double>();
  }
  if (!std::ranges::all_of(sides, [](double side) { return side >= 0 && side < 1e19; })) return {};
  return {sides.begin(), sides.end()};
}

std::vector<std::string> Reader::arrays() const {
  constexpr std::size_t most_links = 10'000;
  if (is_sparse("/")) return {"/"};
  std::vector<std::string> links;
  const auto note = [](hid_t, const char* name, const H5L_info_t*, void* all) -> herr_t {
    auto& names = *static_cast<std::vector<std::string>*>(all);
    const std::string_view text = name;
    if (!text.starts_with('#') && !text.starts_with("_types"))
      names.push_back(fmt::format("/{}", text));
    return names.size() < most_links ? 0 : 1;
  };
  const Attempt attempt(Status::bad_input, "cannot read " + shown_.string());
  attempt.check(H5Lvisit(file_, H5_INDEX_NAME, H5_ITER_INC, note, &links));
  std::erase_if(links, [&](const std::string& name) {
    return !is_sparse(name) && (!has_array(name) || is_sparse(Path(name).parent_path()));
  });
  return links;
}

std::string Reader::contents() const {
  constexpr std::size_t most_listed = 20;
  std::vector<std::string> entries;
  for (const std::string& name : arrays()) {
    if (entries.size() == most_listed) {
      entries.emplace_back("...");
      break;
    }
    Dimensions shape = dimensions(name);
    if (order(name) == Order::fortran) std::ranges::reverse(shape);
    entries.push_back(fmt::format("{} {}", name, to_string(shape)));
  }
  return entries.empty() ? "nothing"
                         : fmt::format("{} (--x and --y choose)", fmt::join(entries, ", "));
}

}  // namespace dunlin::hdf5
