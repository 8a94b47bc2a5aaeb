#include "io/folder_lock.hpp"

#include "base/fail.hpp"
#include "base/resources.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <thread>

namespace dunlin {

// NFS passes a lock on to other nodes only for a file that is open for writing. A file system that
// has no locks must not stop the run.
FolderLock::FolderLock(const Path& folder)
    : descriptor_(open((folder / ".lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666)) {
  constexpr double seconds_for_a_killed_job_to_end = 2.5;
  if (descriptor_ < 0) cannot_write_to(folder, {errno, std::generic_category()});
  const Stopwatch clock;
  while (flock(descriptor_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    if (clock.seconds() > seconds_for_a_killed_job_to_end) {
      close(descriptor_);
      refuse("another job is writing to {}", folder.string());
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
}

FolderLock::~FolderLock() { close(descriptor_); }

bool FolderLock::is_held(const Path& folder) {
  const int descriptor = open((folder / ".lock").c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC);
  if (descriptor < 0) return false;
  const bool held = flock(descriptor, LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK;
  close(descriptor);
  return held;
}

}  // namespace dunlin
