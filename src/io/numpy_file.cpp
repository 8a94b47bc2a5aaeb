#include "io/numpy_file.hpp"

#include "base/choice.hpp"
#include "io/archive.hpp"
#include "io/input_stream.hpp"
#include "io/limits.hpp"
#include "io/npy_header.hpp"

#include <array>
#include <cstring>

namespace dunlin {
namespace {

constexpr std::size_t longest_npy_text = 1 << 16;

/// The magic string, the version, the length of the header, and the header. Sets `size` to theirs.
NpyHeader read_npy_header(const auto& read, const std::string& name, std::size_t& size) {
  const auto next = [&](std::size_t count) {
    std::string bytes(count, '\0');
    if (read(bytes) != count) refuse("{} is truncated", name);
    size += count;
    return bytes;
  };
  const std::string start = next(8);
  if (!start.starts_with(npy_magic)) refuse("{} is not an NPY file", name);
  const int version = static_cast<unsigned char>(start[6]);
  if (version < 1 || version > 3)
    refuse("{} has the NPY version {}, and import reads 1 to 3", name, version);
  std::uint32_t length = 0;
  const std::string field = next(version == 1 ? 2 : 4);
  std::memcpy(&length, field.data(), field.size());
  require_at_most(name, length, "bytes of header", 1e6);
  return parse_npy_header(next(length), name);
}

hdf5::Handle number_type(char kind, std::size_t bytes) {
  if (kind == 'f' && bytes == 2) {
    hdf5::Handle half = H5Tcopy(H5T_IEEE_F32LE);
    H5Tset_fields(half, 15, 10, 5, 0, 10);
    H5Tset_size(half, 2);
    H5Tset_ebias(half, 15);
    return half;
  }
  const std::array floats{H5T_NATIVE_FLOAT, H5T_NATIVE_DOUBLE, H5T_NATIVE_LDOUBLE};
  const std::array integers{H5T_STD_I8LE, H5T_STD_I16LE, H5T_STD_I32LE, H5T_STD_I64LE};
  std::span<const hid_t> candidates;
  if (kind == 'f') candidates = floats;
  if (kind == 'i' || kind == 'u' || kind == 'b') candidates = integers;
  for (const hid_t candidate : candidates) {
    if (H5Tget_size(candidate) != bytes) continue;
    hdf5::Handle type = H5Tcopy(candidate);
    if (kind == 'u' || kind == 'b') H5Tset_sign(type, H5T_SGN_NONE);
    return type;
  }
  return {};
}

/// What Dunlin cannot read is opaque, and tagged with the reason.
hdf5::Handle element_type(const NpyHeader& header) {
  const std::size_t bytes = header.item_bytes;
  if ((header.kind == 'S' || header.kind == 'U') && bytes > 0 && bytes <= longest_npy_text) {
    hdf5::Handle text = H5Tcreate(H5T_STRING, bytes);
    H5Tset_strpad(text, H5T_STR_NULLPAD);
    return text;
  }
  if (hdf5::Handle number = number_type(header.kind, bytes); number >= 0) {
    if (header.big_endian) H5Tset_order(number, H5T_ORDER_BE);
    return number;
  }
  hdf5::Handle opaque = H5Tcreate(H5T_OPAQUE, 1);
  const std::string reason =
      find_choice<std::string>(
          std::string(1, header.kind),
          {{"O", "pickled objects; save it with astype(float), or labels with astype(str)"},
           {"V", "records; save their fields as the columns of a plain array"}})
          .value_or(fmt::format("NumPy's type {}{}", header.kind, bytes));
  H5Tset_tag(opaque, reason.c_str());
  return opaque;
}

/// UTF-8 never takes more room than the UTF-32 that it replaces.
void recode_as_utf8(std::span<char> item, bool big_endian, const Path& source) {
  std::u32string wide(item.size() / 4, 0);
  std::memcpy(wide.data(), item.data(), item.size());
  if (big_endian) {
    for (char32_t& letter : wide) letter = __builtin_bswap32(letter);
  }
  try {
    std::strncpy(item.data(), Path(wide.c_str()).c_str(), item.size());
  } catch (const std::filesystem::filesystem_error&) {
    refuse("{} holds text that is not Unicode", source.string());
  }
}

}  // namespace

NumpyFile::NumpyFile(Path path, const Path& scratch)
    : path_(std::move(path)),
      unpacked_(scratch.string() + ".bytes"),
      unpacked_stream_(unpacked_.path(), std::ios::binary),
      view_(scratch.string() + ".view", /*scratch=*/true) {
  std::string magic(npy_magic.size(), '\0');
  std::ifstream(path_, std::ios::binary).read(magic.data(), std::ssize(magic));
  if (magic.starts_with("PK")) {
    add_members();
  } else {
    InputStream stream(path_);
    add(std::bind_front(&InputStream::read, &stream), hdf5::unnamed_array, magic == npy_magic);
  }
  unpacked_stream_.close();
  if (!unpacked_stream_) cannot_write(unpacked_.path());
  view_path_ = view_.close().path();
}

void NumpyFile::add_members() {
  Archive archive(path_);
  while (const auto member = archive.next()) {
    const Path name = *member;
    if (name.extension() != ".npy" || name.filename().string().starts_with('.')) continue;
    add(std::bind_front(&Archive::read, &archive), name.parent_path() / name.stem(),
        /*in_place=*/false);
  }
}

void NumpyFile::add(const Read& read, const std::string& name, bool in_place) {
  const std::string title = hdf5::title_of(name, path_);
  std::size_t start = 0;
  const NpyHeader header = read_npy_header(read, title, start);
  const hdf5::Handle type = element_type(header);
  hdf5::Dimensions dimensions(header.shape.begin(), header.shape.end());
  if (header.fortran_order) std::ranges::reverse(dimensions);
  auto size = static_cast<double>(H5Tget_size(type));
  for (const hsize_t side : dimensions) size *= static_cast<double>(std::max<hsize_t>(side, 1));
  require_at_most(title, size, "bytes unpacked", most_unpacked_bytes);
  const std::size_t bytes =
      std::ranges::contains(dimensions, 0) ? 0 : static_cast<std::size_t>(size);

  const auto require_size = [&](std::size_t found) {
    if (found != bytes)
      refuse("{} is {}", title, found < bytes ? "truncated" : "longer than its header says");
  };
  if (H5Tget_class(type) == H5T_OPAQUE) {
    view_.create(name, type, dimensions);
  } else if (in_place && header.kind != 'U') {
    require_size(std::filesystem::file_size(path_) - start);
    view_.link(name, type, dimensions, path_, start);
  } else {
    require_disk_space(size, title, unpacked_.path());
    view_.link(name, type, dimensions, unpacked_.path(), unpacked_stream_.tellp());
    require_size(unpack(read, header, bytes));
  }
  if (header.fortran_order)
    view_.write_attribute(name, hdf5::fortran_attribute, std::array<std::uint64_t, 1>{1});
}

std::size_t NumpyFile::unpack(const Read& read, const NpyHeader& header, std::size_t bytes) {
  const std::size_t item = header.item_bytes;
  std::vector<char> block(ceil_div<std::size_t>(1 << 18, item) * item);
  std::size_t done = 0;
  // Reading on to the end also has the checksum checked.
  while (done <= bytes) {
    const std::size_t count = read(block);
    if (count == 0) break;
    for (std::size_t i = 0; header.kind == 'U' && i + item <= count; i += item) {
      recode_as_utf8(std::span(block).subspan(i, item), header.big_endian, path_);
    }
    if (!unpacked_stream_.write(block.data(), count)) cannot_write(unpacked_.path());
    done += count;
  }
  return done;
}

}  // namespace dunlin
