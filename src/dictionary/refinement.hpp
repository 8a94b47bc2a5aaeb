#pragma once

#include "dictionary/learner.hpp"

#include <optional>

namespace dunlin::dictionary {

/// Takes a dictionary that is nearly right to the one that the samples are sparse in. For samples
/// Y ≈ X̂D + 1b, it codes them with entries under λ zeroed, mixes the sums, and solves for D and b.
/// Each atom's λ follows the size of its zeroed entries down to the noise.
class Refinement final : public Learner {
 public:
  struct Options {
    bool orthogonal = false;               ///< D stays so, and b is 0
    std::int64_t passes = 1;               ///< through the gossip, in each step
    std::optional<double> threshold = {};  ///< a fixed λ
  };

  Refinement(const Workplace& place, Options options);

  void begin_at(const Matrix& atoms) { atoms_ = atoms.rowwise().normalized(); }
  void step(std::int64_t k) override;
  State state() override;

  const Row& offset() const { return offset_; }

  /// The geometric mean of the thresholds, over the deviation of the samples.
  double threshold() const;

  /// The atoms whose codes stand clear of the noise.
  double sparse_atoms() const { return sparse_atoms_; }

  /// Whether more steps would not help.
  bool settled() const;

 private:
  bool exact() const;
  void sum_codes(std::int64_t k);
  void solve(const Matrix& means);
  void follow_noise(const Matrix& means);

  const Workplace& place_;
  Options options_;
  double rounding_;  ///< a change that the precision cannot tell from none
  Row offset_;
  Row thresholds_;
  double sparse_atoms_ = 0;

  double stalls_ = 0;   ///< steps since the thresholds last fell
  double careful_ = 0;  ///< steps since it began to take all samples for good
  Vector coder_;
  Vector sums_;
  Channel channel_;
};

}  // namespace dunlin::dictionary
