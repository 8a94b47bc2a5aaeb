#pragma once

#include <dunlin/base/export.h>
#include <dunlin/api/agent.hpp>
#include <dunlin/api/buffer.hpp>

namespace dunlin {

/// Collective. Replaces x by the agents' mean, to rounding, by as many exchanges with the
/// neighbours as the graph needs.
DUNLIN_API void average(Agent& agent, Buffer x);

/// Averages a buffer with the neighbours' again and again, inside your own loop.
class DUNLIN_API Averager {
 public:
  /// Collective.
  explicit Averager(Agent& agent, GossipOptions options = {});
  ~Averager();
  Averager(const Averager&) = delete;
  Averager& operator=(const Averager&) = delete;

  /// x ← Wx, which keeps the agents' mean. All ranks call it equally often. The first call fixes
  /// the size and the type of x, and later ones wait only for the neighbours.
  void mix(Buffer x);

  /// Collective. Throws a failure of the last calls that has not reached all ranks yet.
  void finish();

 private:
  class DUNLIN_HIDDEN Run;

  std::unique_ptr<Run> run_;
};

}  // namespace dunlin
