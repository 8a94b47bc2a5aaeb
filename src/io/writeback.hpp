#pragma once

#include <fcntl.h>

#include <cstddef>

namespace dunlin {

/// Sends a file on to the disk while it is written, without waiting. The disk then works beside the
/// program, and little is left for the last sync.
class Writeback {
 public:
  explicit Writeback(int descriptor) : descriptor_(descriptor) {}

  void wrote(std::size_t bytes) {
    unsent_bytes_ += bytes;
    if (unsent_bytes_ < 1 << 22) return;
    unsent_bytes_ = 0;
    sync_file_range(descriptor_, 0, 0, SYNC_FILE_RANGE_WRITE);
  }

 private:
  int descriptor_;
  std::size_t unsent_bytes_ = 0;
};

}  // namespace dunlin
