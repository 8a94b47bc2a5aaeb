#pragma once

#include <dunlin/api/agent.hpp>
#include <dunlin/api/buffer.hpp>

#include "base/resources.hpp"
#include "solver/status_word.hpp"

namespace dunlin {

/// Collective. The user's buffer in place. It must be of one size and type on all ranks.
Vector agreed_view(Agent& agent, Buffer x);

/// Collective. Refuses an x that differs between the ranks, if the method would never join them.
void require_common_start(const Communicator& comm, const Vector& x, std::string_view method);

/// Asks a user's objective, and throws unless its answer is finite: a φ that clips could hide a
/// NaN from x for ever.
double finite_subgradient(Objective& objective, const Vector& x, Step k, Vector& g, int rank);

/// Keeps the ranks together in a loop that the user drives, as the solver's loop does in ours.
class OwnLoop {
 public:
  explicit OwnLoop(Agent& agent) : agent_(agent) {}

  std::int64_t done() const { return done_; }
  bool failed() const { return failure_.happened(); }

  /// The user's buffer during a step, and the same object in all of them.
  Vector& x() { return *x_; }

  /// Collective, before the first step. `prepare` makes what works on x().
  void begin(Buffer x, const std::function<void()>& prepare);

  /// Runs `work` on `buffer`, and then has `inspect` look at the result. A failure is thrown on all
  /// ranks, perhaps some steps later. Until then x is NaN, so that nobody takes it for a result.
  void step(Buffer buffer, const std::function<void()>& work,
            const std::function<void()>& inspect = {});

  /// For a part of `work` that the exchanges can do without.
  template <class Work>
  void watch(const Work& work) {
    failure_.watch(done_, work);
  }

  void advance() {
    if (x_) x_->device().background().attend();
  }

  /// Refuses a buffer that is not like the first x.
  void require_fit(ConstBuffer buffer, std::string_view name) const;

  /// Collective.
  void finish();

 private:
  void bind(Buffer buffer);
  void share(bool waits);

  Agent& agent_;
  std::optional<Vector> x_;
  bool on_host_ = true;
  StatusWord status_{agent_.comm()};
  FirstFailure failure_;
  Stopwatch since_word_;
  std::int64_t done_ = 0;
  std::int64_t last_word_ = 0;
  std::int64_t next_word_ = 1;
};

}  // namespace dunlin
