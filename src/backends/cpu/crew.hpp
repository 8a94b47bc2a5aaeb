#pragma once

#include "base/deferred.hpp"

#include <atomic>
#include <cstdint>
#include <deque>
#include <functional>
#include <thread>

namespace dunlin::cpu {

/// Threads that help the calling one. Unlike OpenMP's team, it does not wait for a thread that has
/// no core at the moment: the caller takes back any job that has not been started.
class Crew {
 public:
  using Job = std::function<void(std::size_t)>;

  explicit Crew(std::size_t helpers) : helpers_(helpers) {}

  /// Calls job(0) here, and job(1) to job(count − 1) on a helper each. Throws what one of them
  /// threw, once all have ended.
  void run(std::size_t count, const Job& job);

 private:
  class alignas(64) Helper {
   public:
    ~Helper();

    void offer(const Job& job, std::size_t index);

    /// Does the job on this thread, unless another has taken it.
    void take();

    /// Waits for the job, and throws what it threw.
    void finish();

   private:
    enum class State : std::uint32_t { idle, offered, taken, dismissed };

    void become(State state);
    State wait_while(State state) const;
    void serve();

    std::atomic<State> state_ = State::idle;
    const Job* job_ = nullptr;
    std::size_t index_ = 0;
    DeferredError error_;
    std::jthread thread_{[this] { serve(); }};
  };

  std::deque<Helper> helpers_;
};

}  // namespace dunlin::cpu
