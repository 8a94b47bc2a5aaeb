#pragma once

#include <dunlin/methods/method.hpp>

#include "api/option.hpp"

#include <cmath>

namespace dunlin {

/// The method that the options of a run, a stepper or a minimisation choose.
template <class RunOptions>
MethodFactory method_of(const RunOptions& options) {
  require_range("momentum", options.momentum, 0, 0.9999);
  return options.own_method ? options.own_method : method_named(options.method, options.momentum);
}

inline void require_step_size(double size) {
  if (size > 0 && std::isfinite(size)) return;
  refuse("--step-size must be a positive number, not {}", size);
}

/// Takes a step, and serves the neighbours even if the method throws.
inline void take_step(Method& method, Gossip& gossip, Step k) {
  try {
    method.step(k);
  } catch (...) {
    gossip.make_up(k.index);
    throw;
  }
}

/// The same on a user's buffer, which the method must leave in its place.
inline void step_in_place(Method& method, Gossip& gossip, const Vector& x, Step k) {
  const void* address = x.data();
  take_step(method, gossip, k);
  if (x.data() != address) fail("x is the caller's memory, so a method must not swap or move it");
}

}  // namespace dunlin
