#include "comm/cores.hpp"

#include "base/resources.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <vector>

namespace dunlin {
namespace {

/// A core is known by its first hardware thread.
int core_of(int cpu) {
  std::ifstream siblings(
      fmt::format("/sys/devices/system/cpu/cpu{}/topology/thread_siblings_list", cpu));
  int first = 0;
  return siblings >> first && first < cpu ? first : cpu;
}

/// A container may see every core of its host and be allowed the time of only a few.
double container_cores() {
  std::ifstream limit("/sys/fs/cgroup/cpu.max");
  double quota = 0;
  double period = 0;
  return limit >> quota >> period ? quota / period : HUGE_VAL;
}

}  // namespace

int own_cores(const Communicator& comm) {
  const cpu_set_t allowed = allowed_cpus();
  std::vector<double> mine(CPU_SETSIZE);
  for (int cpu = 0; cpu < CPU_SETSIZE; ++cpu) {
    if (CPU_ISSET(cpu, &allowed)) mine[core_of(cpu)] = 1;
  }
  const Communicator node = comm.on_this_node();
  std::vector<double> users = mine;
  node.sum(users);
  double share = 0;
  for (std::size_t core = 0; core < mine.size(); ++core) {
    if (mine[core] > 0) share += 1 / users[core];
  }
  share = std::min(share, container_cores() / node.size());
  return std::max(1, static_cast<int>(share + 1e-6));
}

}  // namespace dunlin
