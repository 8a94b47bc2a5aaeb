#include "base/resources.hpp"

#include "base/fail.hpp"

#include <omp.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <fstream>
#include <memory>
#include <string>
#include <vector>

namespace dunlin {
namespace {

/// The fields of /proc/self/statm.
enum class Pages { mapped = 0, resident = 1, data = 5 };

double own_bytes(Pages field) {
  std::ifstream sizes("/proc/self/statm");
  double pages = 0;
  for (int i = 0; i <= static_cast<int>(field); ++i) sizes >> pages;
  return pages * static_cast<double>(sysconf(_SC_PAGE_SIZE));
}

}  // namespace

cpu_set_t allowed_cpus() {
  cpu_set_t allowed{};
  sched_getaffinity(0, sizeof allowed, &allowed);
  // Under OMP_PROC_BIND, OpenMP has already bound the first thread to the first of its places.
  for (int place = 0; place < omp_get_num_places(); ++place) {
    std::vector<int> cpus(omp_get_place_num_procs(place));
    omp_get_place_proc_ids(place, cpus.data());
    for (const int cpu : cpus) CPU_SET(cpu, &allowed);
  }
  return allowed;
}

double resident_bytes() { return own_bytes(Pages::resident); }

/// SLURM and containers set their limit on a control group, or on one above it.
double node_memory() {
  auto usable = static_cast<double>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGE_SIZE));
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    const bool unified = line.starts_with("0::");
    if (!unified && !line.contains(":memory:")) continue;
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

double memory_below_limit() {
  double below = HUGE_VAL;
  for (const auto& [resource, field] :
       {std::pair{RLIMIT_AS, Pages::mapped}, std::pair{RLIMIT_DATA, Pages::data}}) {
    rlimit limit{};
    if (getrlimit(resource, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) continue;
    below = std::min(below, static_cast<double>(limit.rlim_cur) - own_bytes(field));
  }
  return below;
}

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
  const double usable = node_memory();
  if (bytes <= usable) return;
  refuse("{} needs about {:.1f} GB of memory, and the node has {:.1f} GB", what, bytes / 1e9,
         usable / 1e9);
}

void require_own_memory(double bytes, std::string_view what) {
  constexpr double trifle = 1e7;
  if (bytes < trifle) return;
  require_memory(bytes, what);
  const double below = memory_below_limit();
  if (bytes <= below) return;
  refuse("{} needs about {:.2f} GB of memory, and the limit (ulimit) leaves {:.2f} GB", what,
         bytes / 1e9, below / 1e9);
}

}  // namespace dunlin
