#include "base/resources.hpp"

#include "base/fail.hpp"

#include <sys/resource.h>
#include <unistd.h>

namespace dunlin {

std::int64_t peak_memory_bytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_maxrss * 1024;
}

void require_memory(double bytes, std::string_view what) {
  const auto installed = static_cast<double>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGE_SIZE));
  if (bytes <= installed) return;
  refuse("{} needs {:.1f} GB of memory, and this machine has {:.1f} GB", what, bytes / 1e9,
         installed / 1e9);
}

}  // namespace dunlin
