#pragma once

#include <dunlin/comm/communicator.hpp>
#include <dunlin/comm/request.hpp>

#include <array>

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
