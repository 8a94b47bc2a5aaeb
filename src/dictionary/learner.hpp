#pragma once

#include <dunlin/gossip/gossip.hpp>

#include "base/deferred.hpp"
#include "dictionary/algebra.hpp"
#include "dictionary/kernels.hpp"

namespace dunlin::dictionary {

/// What a learner works on. All that it refers to outlives the learner.
struct Workplace {
  const Vector& samples;  ///< this agent's, as rows of n numbers
  Matrix start;           ///< orthogonal, n×n, and the same on all agents
  Gossip& gossip;
  SamplePasses& passes;
  double mean_count = 0;  ///< of the agents' samples
  double deviation = 1;   ///< the root mean square of all their numbers
  bool white = false;     ///< whether they vary about equally in all directions

  Eigen::Index n() const { return start.rows(); }
  std::size_t count() const { return samples.size() / start.rows(); }

  /// The samples over their deviation, in f64 on the host.
  Matrix unit_samples() const;
};

/// A rule that improves an agent's dictionary. Making one does not communicate.
class Learner {
 public:
  explicit Learner(Matrix start) : atoms_(std::move(start)) {}
  virtual ~Learner() = default;

  /// It throws only after its exchanges.
  virtual void step(std::int64_t k) = 0;

  /// What it carries between steps.
  virtual State state() { return {{"atoms", elements(atoms_)}}; }

  /// One in each row.
  const Matrix& atoms() const { return atoms_; }

  /// How far the last step moved any atom.
  double change() const { return change_; }

 protected:
  void move_to(Matrix next) {
    change_ = (next - atoms_).rowwise().norm().maxCoeff();
    atoms_ = std::move(next);
  }

  Matrix atoms_;
  double change_ = HUGE_VAL;
};

/// Mixes matrices of one size from the host, in the precision of the samples.
class MatrixChannel {
 public:
  MatrixChannel(const Workplace& place, std::size_t size, Stochastic needs)
      : z_(place.samples.device(), size), channel_(place.gossip, z_, needs) {}

  /// A device's failure goes into `error`, since the step may have further exchanges.
  void mix(std::span<double> values, std::int64_t step, DeferredError& error);

 private:
  Vector z_;
  Channel channel_;
};

}  // namespace dunlin::dictionary
