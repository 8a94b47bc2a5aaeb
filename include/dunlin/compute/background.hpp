#pragma once

#include <chrono>
#include <functional>
#include <map>

namespace dunlin {

/// Work that moves only while it is attended to, as MPI's exchanges do.
class Background {
 public:
  /// `advance` must not block or throw.
  void add(const void* owner, std::function<void()> advance) { jobs_[owner] = std::move(advance); }
  void remove(const void* owner) { jobs_.erase(owner); }

  /// A long computation calls this often, on the thread that called it. Most calls do nothing.
  void attend() {
    if (jobs_.empty() || Clock::now() < next_) return;
    for (const auto& [owner, advance] : jobs_) advance();
    next_ = Clock::now() + std::chrono::microseconds(50);
  }

 private:
  using Clock = std::chrono::steady_clock;

  std::map<const void*, std::function<void()>> jobs_;
  Clock::time_point next_;
};

}  // namespace dunlin
