#pragma once

#include <dunlin/data/samples.hpp>
#include <dunlin/gossip/gossip.hpp>

#include "dictionary/algebra.hpp"

namespace dunlin::dictionary {

/// The coordinates that DMSP works in. A sample y becomes (scale × y − mean) × forth, and an atom
/// found there is a multiple of a × back. Without whitening there is only the scale.
struct Coordinates {
  double scale = 1;
  Row mean = {};
  Matrix forth = {};
  Matrix back = {};

  bool whitens() const { return forth.size() > 0; }

  /// The rows of `found`, as unit atoms in the data's own coordinates.
  Matrix atoms(const Matrix& found) const;

  /// The other way.
  Matrix inside(const Matrix& atoms) const;
};

/// Collective. A power of two that brings the largest magnitude near 1, so cubes cannot overflow.
double safe_scale(const Communicator& comm, const Samples& samples);

/// Collective. Agrees on the mean and the covariance by an `averaging` gossip, in f64 on the device
/// `exact`. Directions in which the samples do not vary are dropped.
Coordinates whiten(const Communicator& comm, Gossip& gossip, Device& exact, const Samples& samples,
                   double scale, std::uint64_t seed);

/// The samples in those coordinates, on a device.
Vector transform(const Samples& samples, const Coordinates& coordinates, Device& device);

}  // namespace dunlin::dictionary
