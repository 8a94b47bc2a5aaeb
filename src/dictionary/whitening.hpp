#pragma once

#include <dunlin/data/samples.hpp>

#include "dictionary/gossip_sum.hpp"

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

  /// A point there, in the data's own coordinates.
  Row sample(const Row& point) const;
};

/// Collective. A power of two that brings the largest magnitude near 1, so cubes cannot overflow.
double safe_scale(const Communicator& comm, const Samples& samples);

/// Collective. Agrees on the mean and the covariance. Directions in which the samples do not vary
/// are dropped.
Coordinates whiten(const Communicator& comm, GossipSum& sum, const Samples& samples, double scale,
                   std::uint64_t seed);

/// Collective. Whether the covariance of samples of n numbers is within a few times of a multiple
/// of the identity, by some of them and a few random directions.
bool looks_white(const Communicator& comm, const Vector& samples, Eigen::Index n);

/// The samples in those coordinates, on a device. Their own memory is given back as it goes.
Vector transform(Samples samples, const Coordinates& coordinates, Device& device);

}  // namespace dunlin::dictionary
