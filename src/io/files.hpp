#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace dunlin {

using Path = std::filesystem::path;

/// A file or folder that is written under a temporary name, and takes its own only when whole.
class Draft {
 public:
  explicit Draft(Path target);
  ~Draft();
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;

  const Path& path() const { return path_; }
  const Path& target() const { return target_; }

  /// Syncs and renames.
  void commit();

  /// Removes what killed jobs have left of `target`. No other job may be writing it.
  static void remove_abandoned(const Path& target);

 private:
  Path target_;
  Path path_;
};

/// Refuses a path that is missing or unreadable.
void require_readable(const Path& path);

/// Refuses a path that exists, unless `overwrite`, or one of `inputs`.
void require_replaceable(const Path& path, bool overwrite, const std::vector<Path>& inputs);

/// The same, and makes the folders above it.
void prepare_output(const Path& path, bool overwrite, const std::vector<Path>& inputs = {});

void make_writable_folder(const Path& folder);

/// Before any work is done: a refusal, unless the disk is at fault.
[[noreturn]] void cannot_write_to(const Path& folder, std::error_code error);

/// Refuses `what` if its `bytes` do not fit the disk on which `file` is being written.
void require_disk_space(double bytes, std::string_view what, const Path& file);

/// False if the file or folder could not be put on the disk.
bool sync_to_disk(const Path& path);

/// The rows to hold at once when a file is streamed.
std::size_t rows_per_block(std::size_t row_bytes);

std::string read_file(const Path& path);
void write_file(const Path& path, std::string_view text);

/// A folder's entries but the hidden ones, in name order, with 2 before 10.
std::vector<Path> list_folder(const Path& folder);

/// The last system call's error, in words.
std::string system_error();

[[noreturn]] void cannot_write(const Path& path, const std::string& cause = system_error());

}  // namespace dunlin
