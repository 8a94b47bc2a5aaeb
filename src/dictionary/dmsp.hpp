#pragma once

#include <dunlin/gossip/gossip.hpp>

#include "dictionary/algebra.hpp"
#include "dictionary/kernels.hpp"

namespace dunlin::dictionary {

/// With everything off, this is the paper's algorithm.
struct Recipe {
  bool shift = false;
  bool track = false;
  /// So many first iterations see only `warm_up_share` of the samples, another part each time.
  std::int64_t warm_up = 0;
  double warm_up_share = 1;
};

/// Decentralised matching, stretching and projection (arXiv 2211.03628): it maximises ‖AY‖₄⁴ over
/// orthogonal A, whose rows then estimate the atoms.
class Dmsp {
 public:
  /// `samples` holds rows of n numbers. `start` is an orthogonal n×n matrix that all agents share.
  Dmsp(Vector samples, Matrix start, Recipe recipe, Gossip& gossip, L4Gradient& gradient);

  /// It throws only after its exchanges.
  void step(std::int64_t k);

  const Matrix& estimate() const { return estimate_; }

  /// How far the last step moved any row; infinite during the warm-up.
  double change() const { return change_; }

  State state();

 private:
  Range rows(std::int64_t k) const;
  double shift(std::int64_t k) const;

  Vector samples_;
  Matrix start_;
  Matrix estimate_ = start_;
  std::size_t count_;
  Recipe recipe_;
  L4Gradient& gradient_;
  double full_shift_ = 0;
  double change_ = HUGE_VAL;
  Vector a_;
  Vector g_ = zeros_like(a_);
  Vector last_g_ = zeros_like(a_);
  Vector s_ = zeros_like(a_);
  Channel channel_;
};

}  // namespace dunlin::dictionary
