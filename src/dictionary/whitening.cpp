#include "dictionary/whitening.hpp"

#include "base/fail.hpp"
#include "base/resources.hpp"
#include "data/statistics.hpp"
#include "dictionary/sample_blocks.hpp"

#include <cfloat>

namespace dunlin::dictionary {
namespace {

using Eigen::Index;

/// Of ascending variances, those above the floor. Several below a gap of a million are what
/// rounding to whole numbers or to a few decimals has left.
Index count_directions(const Row& variances, double floor) {
  Index first = (variances.array() <= floor).count();
  for (Index i = std::max<Index>(first, 2); i < variances.size(); ++i) {
    if (variances[i] > 1e6 * variances[i - 1]) first = i;
  }
  return variances.size() - first;
}

}  // namespace

Matrix Coordinates::atoms(const Matrix& found) const {
  return (whitens() ? Matrix(found * back) : found).rowwise().normalized();
}

Matrix Coordinates::inside(const Matrix& atoms) const {
  return (whitens() ? Matrix(atoms * forth) : atoms).rowwise().normalized();
}

Row Coordinates::sample(const Row& point) const {
  return (whitens() ? Row(mean + point * back) : point) / scale;
}

double safe_scale(const Communicator& comm, const Samples& samples) {
  const double largest = comm.max(largest_magnitude(samples));
  if (largest < DBL_MIN) refuse("{} holds only zeros", samples.name);
  return std::ldexp(1.0, -std::ilogb(largest));
}

// Features are first brought to one deviation, so that their units cannot hide a direction.
Coordinates whiten(const Communicator& comm, GossipSum& sum, const Samples& samples, double scale,
                   std::uint64_t seed) {
  const auto n = static_cast<Index>(samples.shape.size());
  Coordinates result{scale};
  const Row sums = sum(1, n + 1, [&](Eigen::Ref<Matrix> own) {
    own(0, n) = static_cast<double>(samples.size());
    for_blocks(samples, scale, [&](std::size_t /*first*/, const Matrix& block) {
      for (const auto& row : block.rowwise()) own.row(0).head(n) += row;
    });
  });
  result.mean = sums.head(n) / sums[n];
  const Matrix covariance = sum(n, n, [&](Eigen::Ref<Matrix> own) {
    for_blocks(samples, scale, [&](std::size_t /*first*/, Matrix& block) {
      block.rowwise() -= result.mean;
      own.selfadjointView<Eigen::Upper>().rankUpdate(block.transpose(), 1 / sums[n]);
    });
  });

  // What the rounding of the stored values, or of our own sums, adds to each feature's deviation.
  const bool single = comm.any(std::holds_alternative<std::vector<float>>(samples.values));
  const Eigen::ArrayXd noise = (single ? FLT_EPSILON : 1e-12) * result.mean.array().abs();
  const Eigen::ArrayXd deviation = covariance.diagonal().array().max(0).sqrt();
  const Eigen::VectorXd unit = (deviation > 4 * noise).select(deviation.inverse(), 0);
  Spectrum correlation;
  comm.together(
      [&] { correlation = spectrum(unit.asDiagonal() * covariance * unit.asDiagonal()); });
  const double floor =
      std::max(1e-10 * correlation.values.maxCoeff(), (noise * unit.array()).square().maxCoeff());
  const auto rank = static_cast<Index>(
      comm.min(static_cast<double>(count_directions(correlation.values, floor))));
  if (rank == 0) refuse("all samples of {} are the same", samples.name);

  // Eigenvectors of nearly equal values differ between agents. Turning them towards a random basis
  // that all agents share makes the result depend on their span alone.
  comm.together([&] {
    Random random(seed, Stream::dictionary, 0, 1);
    const Matrix basis = correlation.vectors.bottomRows(rank);
    const Matrix turn = polar(basis * gaussian(n, rank, random));
    const Row root = correlation.values.tail(rank).cwiseSqrt();
    result.forth =
        unit.asDiagonal() * basis.transpose() * (root.cwiseInverse().asDiagonal() * turn);
    result.back = turn.transpose() * (root.asDiagonal() * basis * deviation.matrix().asDiagonal());
  });
  return result;
}

// For a white C, ‖Cr‖ is as long as the mean variance makes it. An estimate from p samples adds
// n/p.
bool looks_white(const Communicator& comm, const Vector& samples, Index n) {
  Random random(0, Stream::probe);
  const Matrix probes = gaussian(4, n, random);
  const Index count = static_cast<Index>(samples.size()) / n;
  const Index taken = std::min(count, ceil_div<Index>(std::max<Index>(4 * n, 1000), comm.size()));
  Matrix images = 0 * probes;
  double squares = 0;
  Row y(n);
  comm.together([&] {
    for (Index i = 0; i < taken; ++i) {
      samples.read(elements(y), i * count / taken * n);
      for (Index r = 0; r < probes.rows(); ++r) images.row(r) += y.dot(probes.row(r)) * y;
      squares += y.squaredNorm() / static_cast<double>(n);
    }
  });
  comm.sum(elements(images));
  const double noise = static_cast<double>(n) / comm.sum(static_cast<double>(taken));
  return images.squaredNorm() <= (2 + 2 * noise) * (comm.sum(squares) * probes).squaredNorm();
}

Vector transform(Samples samples, const Coordinates& coordinates, Device& device) {
  const std::size_t n = coordinates.whitens() ? coordinates.forth.cols() : samples.shape.size();
  Vector result(device, samples.size() * n);
  Matrix white;
  std::size_t forgotten = 0;
  for_blocks(samples, coordinates.scale, [&](std::size_t first, Matrix& block) {
    if (coordinates.whitens()) {
      block.rowwise() -= coordinates.mean;
      white.noalias() = block * coordinates.forth;
    }
    result.write(elements(coordinates.whitens() ? white : block), first * n);
    std::visit(
        [&](auto& values) {
          forget(std::as_writable_bytes(
                     std::span(values).first((first + block.rows()) * samples.shape.size())),
                 forgotten);
        },
        samples.values);
  });
  return result;
}

}  // namespace dunlin::dictionary
