#pragma once

#include <dunlin/comm/communicator.hpp>
#include <dunlin/comm/request.hpp>

namespace dunlin {

/// The only thing that all agents share while they solve: how the run stands.
class StatusWord {
 public:
  /// The agents' state is the last of their own states in this order.
  enum State : int { converged, running, failed };

  explicit StatusWord(const Communicator& comm) : comm_(comm) {}

  /// Returns the state at the previous call, and starts sharing this agent's present one. So it
  /// does not hold up agents that are less than a call ahead of the others.
  State exchange(State own);

  /// The present state. It waits for all agents.
  State settle(State own);

 private:
  const Communicator& comm_;
  int word_ = running;
  Request request_;
};

}  // namespace dunlin
