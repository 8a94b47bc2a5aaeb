#pragma once

#include "dictionary/gossip_sum.hpp"
#include "dictionary/patches.hpp"

namespace dunlin::dictionary {

/// Kinds of patches, each with an orthogonal dictionary of its own: its principal axes. Patches
/// have their means removed, and are in deviations of the noise. A pilot is a first estimate of
/// one.
class PatchClusters {
 public:
  /// Collective. It fits a mixture of Gaussians to the agents' pilots.
  PatchClusters(GossipSum& sum, const PatchGrid& grid, const Floats& pilots, const Floats& noisy,
                const HostProduct& product, Random random);

  /// Wiener's filter on each noisy patch, in the dictionary of its pilot's kind.
  void filter(const HostProduct& product, const Floats& pilots, Floats& patches,
              Eigen::VectorXf& weights) const;

 private:
  struct Cluster {
    Floats axes;  ///< in the columns
    Floats axes_transposed;
    Eigen::ArrayXf signal;  ///< the variance along each, above that of the noise
  };
  using Members = std::vector<std::vector<Eigen::Index>>;

  void fit(GossipSum& sum, const Floats& pilots, const Members& members);
  void measure_signal(GossipSum& sum, const Floats& noisy, const Members& members);
  Members classify(const HostProduct& product, const Floats& pilots) const;

  std::vector<Cluster> clusters_;
  Eigen::Index leading_;  ///< the axes of each cluster that tell it from the others
  // A pilot q costs tail_weight ‖q‖² − ‖q × its leading axes, scaled‖² + constant in a cluster.
  Floats scaled_axes_;
  Eigen::ArrayXf tail_weights_;
  Eigen::ArrayXf constants_;
};

}  // namespace dunlin::dictionary
