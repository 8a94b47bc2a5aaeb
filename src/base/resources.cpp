#include "base/resources.hpp"

#include "base/fail.hpp"

#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <memory>
#include <string>

namespace dunlin {
namespace {

/// SLURM and containers set their limit on a control group, or on one above it.
double usable_memory() {
  auto usable = static_cast<double>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGE_SIZE));
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    const bool unified = line.starts_with("0::");
    if (!unified && line.find(":memory:") == std::string::npos) continue;
    const std::filesystem::path root = unified ? "/sys/fs/cgroup" : "/sys/fs/cgroup/memory";
    std::filesystem::path group = root;
    for (const auto& part : "." / std::filesystem::path(line.substr(line.find(":/") + 2))) {
      group /= part;
      double limit = 0;
      if (std::ifstream(group / (unified ? "memory.max" : "memory.limit_in_bytes")) >> limit) {
        usable = std::min(usable, limit);
      }
    }
  }
  return usable;
}

}  // namespace

std::int64_t peak_memory_bytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_maxrss * 1024;
}

void forget(std::span<std::byte> bytes, std::size_t& done) {
  constexpr std::size_t unit = 2 << 20;
  void* start = bytes.data() + done;
  std::size_t size = bytes.size() - done;
  if (std::align(unit, unit, start, size) == nullptr) return;
  madvise(start, size / unit * unit, MADV_DONTNEED);
  done = bytes.size() - size % unit;
}

void require_memory(double bytes, std::string_view what) {
  const double usable = usable_memory();
  if (bytes <= usable) return;
  refuse("{} needs about {:.1f} GB of memory, and the node has {:.1f} GB", what, bytes / 1e9,
         usable / 1e9);
}

}  // namespace dunlin
