#include "io/image_metadata.hpp"

#include "io/big_endian.hpp"

#include <zlib.h>

#include <algorithm>
#include <array>

namespace dunlin {
namespace {

using namespace std::string_view_literals;

/// A name, the method of compression, and the compressed profile.
std::string profile_chunk(std::string_view profile) {
  uLongf size = compressBound(profile.size());
  std::string packed(size, '\0');
  if (compress(reinterpret_cast<Bytef*>(packed.data()), &size,
               reinterpret_cast<const Bytef*>(profile.data()), profile.size()) != Z_OK) {
    throw std::bad_alloc();
  }
  return std::string("ICC profile\0\0"sv).append(packed, 0, size);
}

/// A segment is 0xff, a marker, and a length that counts itself. The pixels follow the marker 0xda.
/// A profile comes in parts, each after its number and their count.
PngChunks metadata_of_jpeg(std::string_view rest) {
  constexpr auto exif = "Exif\0\0"sv;
  constexpr auto icc = "ICC_PROFILE\0"sv;
  PngChunks chunks;
  std::map<unsigned char, std::string_view> parts;
  while (rest.size() >= 4 && rest[0] == '\xff' && rest[1] != '\xda') {
    if (rest[1] == '\xff') {
      rest.remove_prefix(1);
      continue;
    }
    const std::size_t length = big_endian_number(rest.substr(2, 2));
    if (length < 2 || length > rest.size() - 2) break;
    const std::string_view data = rest.substr(4, length - 2);
    if (rest[1] == '\xe1' && data.starts_with(exif))
      chunks.emplace("eXIf", data.substr(exif.size()));
    if (rest[1] == '\xe2' && data.starts_with(icc) && data.size() > icc.size() + 2)
      parts.emplace(data[icc.size()], data.substr(icc.size() + 2));
    rest.remove_prefix(2 + length);
  }
  std::string profile;
  for (const auto& [number, part] : parts) profile += part;
  if (!profile.empty()) chunks.emplace("iCCP", profile_chunk(profile));
  return chunks;
}

/// A chunk is a length, a name, the data and a checksum.
PngChunks metadata_of_png(std::string_view rest) {
  constexpr std::array kept{"eXIf"sv, "iCCP"sv, "sRGB"sv, "gAMA"sv, "cHRM"sv, "cICP"sv};
  PngChunks chunks;
  while (rest.size() >= 12) {
    const std::size_t length = big_endian_number(rest.substr(0, 4));
    if (length > rest.size() - 12) break;
    const std::string_view name = rest.substr(4, 4);
    if (std::ranges::contains(kept, name)) chunks.emplace(name, rest.substr(8, length));
    rest.remove_prefix(12 + length);
  }
  return chunks;
}

}  // namespace

PngChunks read_metadata(const Path& path) {
  // A pipe has given its bytes to the decoder.
  if (!std::filesystem::is_regular_file(path)) return {};
  const std::string file = read_file(path);
  const std::string_view bytes = file;
  if (bytes.size() < 8) return {};
  PngChunks chunks = bytes.starts_with("\x89PNG") ? metadata_of_png(bytes.substr(8))
                                                  : metadata_of_jpeg(bytes.substr(2));
  std::erase_if(chunks, [](const auto& chunk) {
    const auto& [name, data] = chunk;
    return name == "eXIf" && !data.starts_with("II") && !data.starts_with("MM");
  });
  return chunks;
}

}  // namespace dunlin
