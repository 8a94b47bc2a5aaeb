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

 private:
  Path target_;
  Path path_;
};

/// Refuses a path that is missing or unreadable.
void require_readable(const Path& path);

/// Refuses a path that exists, unless `overwrite`, or one of `inputs`. Makes the folders above it.
void prepare_output(const Path& path, bool overwrite, const std::vector<Path>& inputs = {});

std::string read_file(const Path& path);
void write_file(const Path& path, std::string_view text);

/// A folder's entries but the hidden ones, in name order, with 2 before 10.
std::vector<Path> list_folder(const Path& folder);

/// The last system call's error, in words.
std::string system_error();

}  // namespace dunlin
