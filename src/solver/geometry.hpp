#pragma once

#include <dunlin/comm/communicator.hpp>
#include <dunlin/compute/device.hpp>
#include <dunlin/objective/coding.hpp>
#include <dunlin/objective/loss.hpp>

#include "data/inputs.hpp"

namespace dunlin {

/// What least squares on some inputs would see.
struct Curvature {
  double typical = 0;  ///< of a batch, on the agent where it is largest
  double outlier = 0;  ///< what the longest sample adds to the batch that draws it
  double shared = 0;   ///< the agents' mean of the typical one
};

/// Units in which a problem is about as steep in one direction as in any other. The agents agree on
/// them through sums alone.
struct Geometry {
  Scaling scaling;           ///< of the samples' own values
  double target_centre = 0;  ///< in the units of the model's output, as is the next
  double target_scale = 1;
  double loss_scale = 1;

  /// A symmetric matrix, which decorrelates the scaled features followed by 1. It may be empty.
  std::vector<double> whitening = {};
  double residual = 1;       ///< with whitening: what a linear fit leaves of the scaled targets
  Curvature curvature = {};  ///< of the whitened inputs
};

/// A problem as its geometry depends on it.
struct Terrain {
  const Samples& samples;
  const Coding& coding;
  const Loss& loss;
  Penalty penalty;
  std::size_t batch = 0;
  bool is_linear = false;
  bool whiten = false;
};

/// Whether there are enough samples to whiten so many features, and few enough features for that to
/// cost about as much as a subgradient.
bool can_whiten(double samples, std::size_t features, std::size_t outputs);

/// Collective. `units` are those in which the model takes the samples.
Geometry measure_geometry(const Communicator& comm, const Terrain& terrain, const Scaling& units);

}  // namespace dunlin
