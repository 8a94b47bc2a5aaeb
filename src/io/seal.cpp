#include "io/seal.hpp"

#include "base/fail.hpp"

#include <libdeflate.h>

#include <algorithm>
#include <fstream>

namespace dunlin {
namespace {

std::string seal_line(std::uint32_t crc) { return fmt::format("\ncrc32 {:08x}\n", crc); }

std::string seal_of_next(std::istream& file, std::size_t bytes) {
  std::vector<char> block(1 << 18);
  std::uint32_t crc = 0;
  while (bytes > 0 && file) {
    const std::size_t size = std::min(bytes, block.size());
    file.read(block.data(), static_cast<std::streamsize>(size));
    crc = libdeflate_crc32(crc, block.data(), size);
    bytes -= size;
  }
  return seal_line(crc);
}

}  // namespace

void seal(const Path& path, const Path& name) {
  std::fstream file(path, std::ios::in | std::ios::out | std::ios::binary);
  const std::string line = seal_of_next(file, std::filesystem::file_size(path));
  file.seekp(0, std::ios::end) << line;
  file.close();
  if (!file) cannot_write(name);
}

bool is_sealed(const Path& path) {
  std::string stored = seal_line(0);
  const std::size_t size = std::filesystem::file_size(path);
  if (size <= stored.size()) return false;
  std::ifstream file(path, std::ios::binary);
  const std::string line = seal_of_next(file, size - stored.size());
  file.read(stored.data(), std::ssize(stored));
  if (!file) fail("cannot read {}: {}", path.string(), system_error());
  return stored == line;
}

}  // namespace dunlin
