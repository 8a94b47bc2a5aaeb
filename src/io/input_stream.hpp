#pragma once

#include "io/files.hpp"

#include <cstdint>
#include <memory>
#include <span>

struct archive;
struct gzFile_s;

namespace dunlin {

/// A file's bytes, unpacked if it is packed with gzip, bzip2, xz or zstd.
class InputStream {
 public:
  explicit InputStream(const Path& path);

  const std::string& name() const { return name_; }

  /// Fills `out` unless the file ends first, and returns the count. Refuses a damaged file, and one
  /// that unpacks beyond the limit.
  std::size_t read(std::span<char> out);

  /// The next bytes, at most `count`.
  std::string read_text(std::size_t count);

 private:
  std::size_t read_with_zlib(std::span<char> out);
  std::size_t read_with_libarchive(std::span<char> out);

  std::string name_;
  std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> gzip_;
  std::unique_ptr<archive, int (*)(archive*)> archive_;
  std::uint64_t unpacked_ = 0;
};

}  // namespace dunlin
