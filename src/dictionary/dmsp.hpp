#pragma once

#include "dictionary/learner.hpp"

namespace dunlin::dictionary {

/// With everything off, this is the paper's algorithm.
struct Recipe {
  bool shift = false;
  bool track = false;
  /// So many first iterations see only `warm_up_share` of the samples, another part each time.
  std::int64_t warm_up = 0;
  double warm_up_share = 1;
  /// Iterations after the first 20 go through the gossip so many times. A run that lasts so long
  /// has agents whose samples differ too much for tracking alone.
  std::int64_t late_passes = 1;
};

/// Decentralised matching, stretching and projection (arXiv 2211.03628): it maximises ‖AY‖₄⁴ over
/// orthogonal A, whose rows then estimate the atoms.
std::unique_ptr<Learner> make_dmsp(const Workplace& place, Recipe recipe);

}  // namespace dunlin::dictionary
