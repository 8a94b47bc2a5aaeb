#include "backends/cpu/crew.hpp"

#include "base/resources.hpp"

#include <emmintrin.h>

#include <ranges>

namespace dunlin::cpu {

void Crew::run(std::size_t count, const Job& job) {
  const auto helpers = helpers_ | std::views::take(count - 1);
  for (std::size_t index = 1; Helper& helper : helpers) helper.offer(job, index++);
  DeferredError error;
  error.attempt([&] { job(0); });
  for (Helper& helper : helpers) helper.take();
  for (Helper& helper : helpers) error.attempt([&] { helper.finish(); });
  error.rethrow();
}

Crew::Helper::~Helper() { become(State::dismissed); }

void Crew::Helper::offer(const Job& job, std::size_t index) {
  job_ = &job;
  index_ = index;
  become(State::offered);
}

void Crew::Helper::take() {
  if (State offered = State::offered; !state_.compare_exchange_strong(offered, State::taken))
    return;
  error_.attempt([this] { (*job_)(index_); });
  become(State::idle);
}

void Crew::Helper::finish() {
  wait_while(State::taken);
  error_.rethrow();
}

void Crew::Helper::become(State state) {
  state_ = state;
  state_.notify_all();
}

// Waking a thread takes longer than most jobs. So it spins, then shares its core, and then sleeps.
Crew::Helper::State Crew::Helper::wait_while(State state) const {
  constexpr double spinning_seconds = 5e-5;
  constexpr double waking_seconds = 2e-3;
  for (const Stopwatch clock; state_ == state;) {
    const double seconds = clock.seconds();
    if (seconds < spinning_seconds) {
      _mm_pause();
    } else if (seconds < waking_seconds) {
      std::this_thread::yield();
    } else {
      state_.wait(state);
    }
  }
  return state_;
}

void Crew::Helper::serve() {
  const cpu_set_t cpus = allowed_cpus();
  sched_setaffinity(0, sizeof cpus, &cpus);
  for (State state = state_; state != State::dismissed; state = wait_while(state)) {
    if (state != State::offered) continue;
    take();
    state = State::idle;
  }
}

}  // namespace dunlin::cpu
