#include "io/exif.hpp"

namespace dunlin {
namespace {

std::size_t big_endian_number(std::string_view bytes) {
  std::size_t number = 0;
  for (const char byte : bytes) number = number << 8 | static_cast<unsigned char>(byte);
  return number;
}

/// A segment is 0xff, a marker, and a length that counts itself. The pixels follow the marker 0xda.
std::string_view exif_in_jpeg(std::string_view rest) {
  constexpr std::string_view name("Exif\0\0", 6);
  while (rest.size() >= 4 && rest[0] == '\xff' && rest[1] != '\xda') {
    if (rest[1] == '\xff') {
      rest.remove_prefix(1);
      continue;
    }
    const std::size_t length = big_endian_number(rest.substr(2, 2));
    if (length < 2 || length > rest.size() - 2) break;
    const std::string_view data = rest.substr(4, length - 2);
    if (rest[1] == '\xe1' && data.starts_with(name)) return data.substr(name.size());
    rest.remove_prefix(2 + length);
  }
  return {};
}

/// A chunk is a length, a name, the data and a checksum.
std::string_view exif_in_png(std::string_view rest) {
  while (rest.size() >= 12) {
    const std::size_t length = big_endian_number(rest.substr(0, 4));
    if (length > rest.size() - 12) break;
    if (rest.substr(4, 4) == "eXIf") return rest.substr(8, length);
    rest.remove_prefix(12 + length);
  }
  return {};
}

}  // namespace

std::string read_exif(const Path& path) {
  // A pipe has given its bytes to the decoder.
  if (!std::filesystem::is_regular_file(path)) return {};
  const std::string file = read_file(path);
  const std::string_view bytes = file;
  if (bytes.size() < 8) return {};
  const std::string_view exif =
      bytes.starts_with("\x89PNG") ? exif_in_png(bytes.substr(8)) : exif_in_jpeg(bytes.substr(2));
  return std::string(exif.starts_with("II") || exif.starts_with("MM") ? exif : "");
}

}  // namespace dunlin
