#pragma once

#include "dictionary/gossip_sum.hpp"
#include "dictionary/patches.hpp"

namespace dunlin::dictionary {

/// False for an image that is too small.
bool can_estimate_noise(const PatchGrid& grid);

/// Collective. The deviation of white noise in the agents' patches, whose values were clipped to
/// [0, white].
double estimate_noise(GossipSum& sum, const PatchGrid& grid, const Floats& all, double white);

/// Clipping pulls the mean of a noisy value away from black and white. This undoes that.
class Unclipper {
 public:
  Unclipper(double sigma, double white);

  /// The whole value whose noisy, clipped copies have the nearest mean.
  std::uint16_t operator()(float mean) const;

 private:
  std::vector<float> bounds_;  ///< the means of ½, 1½, ...
};

}  // namespace dunlin::dictionary
