#pragma once

#include "dictionary/learner.hpp"
#include "dictionary/patches.hpp"

namespace dunlin::dictionary {

/// An orthogonal dictionary for patches that have their means removed, and are in deviations of
/// their noise.
class PatchDictionary {
 public:
  /// Collective. From the DCT, by DMSP and then refinement on each agent's own patches. A small
  /// image keeps the DCT.
  PatchDictionary(const Communicator& comm, Gossip& gossip, Device& device, Kernels& kernels,
                  const PatchGrid& grid, const Floats& patches);

  /// Zeroes the coefficients that noise could have made. A sparser patch weighs more.
  void filter(const HostProduct& product, Floats& patches, Eigen::VectorXf& weights) const;

 private:
  Floats atoms_;
  Floats atoms_transposed_;
};

}  // namespace dunlin::dictionary
