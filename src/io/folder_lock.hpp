#pragma once

#include "io/files.hpp"

namespace dunlin {

/// Keeps other jobs out of a folder. The kernel drops the lock of a job that has died.
class FolderLock {
 public:
  /// Refuses a folder that another job holds.
  explicit FolderLock(const Path& folder);
  ~FolderLock();
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;

  /// Whether a job holds the folder now. It changes nothing there.
  static bool is_held(const Path& folder);

 private:
  int descriptor_;
};

}  // namespace dunlin
