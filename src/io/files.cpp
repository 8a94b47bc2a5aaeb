#include "io/files.hpp"

#include <dunlin/base/range.hpp>

#include "base/fail.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <fstream>
#include <sstream>
#include <utility>

namespace dunlin {

namespace fs = std::filesystem;

Draft::Draft(Path target)
    : target_(target.has_filename() ? std::move(target) : target.parent_path()),
      path_(target_.parent_path() /
            fmt::format(".{}.{}.part", target_.filename().string(), getpid())) {}

Draft::~Draft() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

void Draft::remove_abandoned(const Path& target) {
  const std::string start = fmt::format(".{}.", target.filename().string());
  for (const auto& entry : fs::directory_iterator(target.parent_path())) {
    const std::string name = entry.path().filename();
    if (name.starts_with(start) && name.ends_with(".part")) fs::remove_all(entry);
  }
}

void Draft::commit() {
  if (!sync_to_disk(path_) || rename(path_.c_str(), target_.c_str()) != 0) {
    cannot_write(target_);
  }
  sync_to_disk(fs::absolute(target_).parent_path());
}

bool sync_to_disk(const Path& path) {
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return false;
  const bool synced = fsync(descriptor) == 0 || errno == EINVAL;
  return close(descriptor) == 0 && synced;
}

void require_readable(const Path& path) {
  if (access(path.c_str(), R_OK) != 0) refuse("cannot read {}: {}", path.string(), system_error());
}

void require_replaceable(const Path& path, bool overwrite, const std::vector<Path>& inputs) {
  std::error_code error;
  for (const Path& input : inputs) {
    if (fs::equivalent(path, input, error))
      refuse("{} is also an input; write to another path", path.string());
  }
  if (fs::is_other(path, error)) refuse("{} is a device or a pipe; write to a file", path.string());
  if (fs::exists(path, error) && !overwrite) {
    refuse("{} exists; write to another path, or add --overwrite", path.string());
  }
}

void prepare_output(const Path& path, bool overwrite, const std::vector<Path>& inputs) {
  require_replaceable(path, overwrite, inputs);
  make_writable_folder(fs::absolute(path).parent_path());
}

void make_writable_folder(const Path& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (error) cannot_write_to(folder, error);
  if (access(folder.c_str(), W_OK | X_OK) != 0) {
    cannot_write_to(folder, {errno, std::generic_category()});
  }
}

void cannot_write_to(const Path& folder, std::error_code error) {
  const bool of_machine =
      error.value() == ENOSPC || error.value() == EDQUOT || error.value() == EIO;
  throw Error(of_machine ? Status::failed : Status::bad_input,
              fmt::format("cannot write to the folder {}: {}", folder.string(), error.message()));
}

void require_disk_space(double bytes, std::string_view what, const Path& file) {
  const Path folder = fs::absolute(file).parent_path();
  const auto spare = static_cast<double>(fs::space(folder).available);
  if (bytes <= spare) return;
  refuse("{} takes {:.1f} GB unpacked, and the disk of {} has {:.1f} GB to spare", what,
         bytes / 1e9, folder.string(), spare / 1e9);
}

std::size_t rows_per_block(std::size_t row_bytes) {
  return ceil_div<std::size_t>(1 << 23, row_bytes);
}

std::string read_file(const Path& path) {
  require_readable(path);
  if (fs::is_directory(path)) refuse("{} is a folder, not a file", path.string());
  return (std::ostringstream() << std::ifstream(path, std::ios::binary).rdbuf()).str();
}

void write_file(const Path& path, std::string_view text) {
  Draft draft(path);
  std::ofstream file(draft.path());
  file << text;
  file.close();
  if (!file) cannot_write(path);
  draft.commit();
}

std::vector<Path> list_folder(const Path& folder) {
  require_readable(folder);
  std::vector<Path> entries;
  for (const auto& entry : fs::directory_iterator(folder)) {
    if (!entry.path().filename().string().starts_with('.')) entries.push_back(entry.path());
  }
  std::sort(entries.begin(), entries.end(),
            [](const Path& a, const Path& b) { return strverscmp(a.c_str(), b.c_str()) < 0; });
  return entries;
}

std::string system_error() { return std::generic_category().message(errno); }

void cannot_write(const Path& path, const std::string& cause) {
  fail("cannot write {}: {}", path.string(), cause);
}

}  // namespace dunlin
