#include "io/archive.hpp"

#include "base/fail.hpp"

#include <archive.h>
#include <archive_entry.h>

namespace dunlin {

Archive::Archive(const Path& path) : path_(path), reader_(archive_read_new(), archive_read_free) {
  archive_read_support_filter_gzip(reader_.get());
  archive_read_support_format_tar(reader_.get());
  archive_read_support_format_zip(reader_.get());
  if (archive_read_open_filename(reader_.get(), path.c_str(), 1 << 16) < ARCHIVE_WARN)
    refuse_damage();
}

void Archive::refuse_damage() const {
  const char* text = archive_error_string(reader_.get());
  const std::string_view cause = text != nullptr ? text : "it is damaged";
  refuse("cannot read {}: {}", path_.string(), cause.substr(0, cause.find('\n')));
}

std::optional<std::string> Archive::next() {
  archive_entry* entry = nullptr;
  const int status = archive_read_next_header(reader_.get(), &entry);
  if (status == ARCHIVE_EOF) return std::nullopt;
  if (status != ARCHIVE_OK && status != ARCHIVE_WARN) refuse_damage();
  const char* name = archive_entry_pathname(entry);
  return name != nullptr ? name : "";
}

std::size_t Archive::read(std::span<char> out) {
  std::size_t done = 0;
  while (done < out.size()) {
    const la_ssize_t count = archive_read_data(reader_.get(), &out[done], out.size() - done);
    if (count < 0) refuse_damage();
    if (count == 0) break;
    done += count;
  }
  return done;
}

}  // namespace dunlin
