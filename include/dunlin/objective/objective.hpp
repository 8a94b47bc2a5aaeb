#pragma once

#include <dunlin/base/export.h>
#include <dunlin/compute/vector.hpp>

#include <cstdint>

namespace dunlin {

/// One update of x.
struct Step {
  std::int64_t index = 0;    ///< k, from 0
  double size = 0;           ///< η_k
  double previous_size = 0;  ///< η_(k−1), and η_0 in the first step
};

/// An agent's own term of the sum that the agents minimise together.
class DUNLIN_API Objective {
 public:
  virtual ~Objective() = default;

  /// Sets g to a (minibatch) subgradient at x, and returns the value there. The minibatch is a
  /// pure function of the step. It must not communicate.
  virtual double subgradient(const Vector& x, Step k, Vector& g) = 0;
};

}  // namespace dunlin
