#pragma once

#include <sched.h>

#include <chrono>
#include <cstdint>
#include <span>
#include <string_view>

namespace dunlin {

class Stopwatch {
 public:
  double seconds() const { return std::chrono::duration<double>(Clock::now() - start_).count(); }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start_ = Clock::now();
};

/// The hardware threads that this process may run on.
cpu_set_t allowed_cpus();

double resident_bytes();

/// The largest resident size that this process has had.
std::int64_t peak_memory_bytes();

/// Gives the pages of bytes that will not be read again back to the system, a few MB at a time.
/// `done` counts those that have gone, between calls on a growing span.
void forget(std::span<std::byte> bytes, std::size_t& done);

/// The bytes of this node, or of the job or container on it.
double node_memory();

/// The bytes that this process may still allocate under ulimit -v and -d.
double memory_below_limit();

/// Refuses `what` if its `bytes` exceed the node's memory.
void require_memory(double bytes, std::string_view what);

/// The same of bytes that this process alone is about to allocate, so that its limit holds too.
void require_own_memory(double bytes, std::string_view what);

}  // namespace dunlin
