#pragma once

#include <chrono>
#include <cstdint>
#include <string_view>

namespace dunlin {

class Stopwatch {
 public:
  double seconds() const { return std::chrono::duration<double>(Clock::now() - start_).count(); }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start_ = Clock::now();
};

/// The largest resident size that this process has had.
std::int64_t peak_memory_bytes();

/// Refuses `what` if its `bytes` exceed the memory of this node, or of the job or container on it.
void require_memory(double bytes, std::string_view what);

}  // namespace dunlin
