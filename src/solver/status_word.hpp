#pragma once

#include <dunlin/comm/communicator.hpp>
#include <dunlin/comm/request.hpp>

#include <array>
#include <utility>

namespace dunlin {

/// How a run stands. The agents' standing has each flag that any has, and the shortest interval.
struct Standing {
  bool failed = false;
  bool stops = false;
  bool saves = false;   ///< a checkpoint is due
  bool moving = false;  ///< it has not converged
  int interval = 1;     ///< the steps until the agents next compare

  bool interrupts() const { return failed || stops || saves; }
};

/// The interval that an agent with steps of this length asks for.
int steps_between_words(double step_seconds);

/// Keeps an agent's first failure, for the others to hear of.
class FirstFailure {
 public:
  template <class Work>
  void watch(std::int64_t step, const Work& work) {
    keep(2 * step, work);
  }

  /// For a look at a step's result. What that finds ranks after any agent's failure in the step,
  /// which may be its cause.
  template <class Work>
  void inspect(std::int64_t step, const Work& work) {
    keep(2 * step + 1, work);
  }

  bool happened() const { return error_.has_value(); }

  /// Collective. Throws the earliest of the agents' failures, and forgets this one's.
  void throw_on_all(const Communicator& comm) {
    comm.throw_first(std::exchange(error_, std::nullopt), order_);
  }

 private:
  template <class Work>
  void keep(std::int64_t order, const Work& work) {
    try {
      work();
    } catch (...) {
      if (error_) return;
      error_ = current_error();
      order_ = order;
    }
  }

  std::optional<Error> error_;
  std::int64_t order_ = 0;
};

/// The only thing that all agents share while they solve.
class StatusWord {
 public:
  explicit StatusWord(const Communicator& comm) : comm_(comm) {}

  /// Returns the standing at the previous call, and starts sharing this agent's present one. So it
  /// does not hold up agents that are less than a call ahead of the others.
  Standing exchange(Standing own);

  /// The standing at the last `exchange`. It waits for all agents, and lowers the flags.
  Standing settle();

 private:
  using Word = std::array<int, 5>;

  static Word encode(Standing standing);
  Standing wait();

  const Communicator& comm_;
  Word word_ = encode({});
  Request request_;
};

}  // namespace dunlin
