#include "io/input_stream.hpp"

#include "base/fail.hpp"

#include <archive.h>
#include <zlib.h>

namespace dunlin {

// libarchive would read gzip too, but without testing its checksum.
InputStream::InputStream(const Path& path)
    : name_(path), gzip_(nullptr, gzclose), archive_(archive_read_new(), archive_read_free) {
  constexpr int block = 1 << 14;
  require_readable(path);
  archive_read_support_filter_bzip2(archive_.get());
  archive_read_support_filter_xz(archive_.get());
  archive_read_support_filter_zstd(archive_.get());
  archive_read_support_format_raw(archive_.get());
  archive_read_support_format_empty(archive_.get());
  if (archive_read_open_filename(archive_.get(), path.c_str(), block) != ARCHIVE_OK) {
    refuse("{} is truncated or damaged", name_);
  }
  if (archive_filter_code(archive_.get(), 0) != ARCHIVE_FILTER_NONE) {
    archive_entry* entry = nullptr;
    archive_read_next_header(archive_.get(), &entry);
    return;
  }
  archive_.reset();
  gzip_.reset(gzopen(path.c_str(), "rb"));
  if (!gzip_) refuse("cannot read {}: {}", name_, system_error());
  gzbuffer(gzip_.get(), block);
}

std::size_t InputStream::read(std::span<char> out) {
  constexpr std::uint64_t always_allowed = 100'000'000;
  constexpr std::uint64_t most_growth = 500;
  const std::size_t count = gzip_ ? read_with_zlib(out) : read_with_libarchive(out);
  unpacked_ += count;
  const std::uint64_t packed =
      gzip_ ? gzoffset(gzip_.get()) : archive_filter_bytes(archive_.get(), -1);
  if (unpacked_ > always_allowed && unpacked_ > most_growth * packed) {
    refuse("{} unpacks to over {} times its size, which is the limit; unpack it first", name_,
           most_growth);
  }
  return count;
}

std::string InputStream::read_text(std::size_t count) {
  std::string text(count, '\0');
  text.resize(read(text));
  return text;
}

std::size_t InputStream::read_with_zlib(std::span<char> out) {
  const std::size_t count = gzfread(out.data(), 1, out.size(), gzip_.get());
  int code = Z_OK;
  gzerror(gzip_.get(), &code);
  if (code == Z_ERRNO) refuse("cannot read {}: {}", name_, system_error());
  if (code != Z_OK) refuse("{} is {}", name_, code == Z_BUF_ERROR ? "truncated" : "damaged");
  return count;
}

std::size_t InputStream::read_with_libarchive(std::span<char> out) {
  const auto count = archive_read_data(archive_.get(), out.data(), out.size());
  if (count < 0) refuse("{} is truncated or damaged", name_);
  return count;
}

}  // namespace dunlin
