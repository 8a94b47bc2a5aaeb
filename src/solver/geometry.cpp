#include "solver/geometry.hpp"

#include "base/fail.hpp"
#include "base/lapack.hpp"
#include "data/statistics.hpp"
#include "dictionary/algebra.hpp"
#include "objective/targets.hpp"

#include <algorithm>
#include <cmath>

namespace dunlin {
namespace {

using dictionary::Matrix;
using dictionary::Row;

/// Of all agents' values, by bisection on their counts.
double median(const Communicator& comm, const std::vector<double>& values) {
  const double half = comm.sum(static_cast<double>(values.size())) / 2;
  const auto [least, most] = std::minmax_element(values.begin(), values.end());
  double low = comm.min(values.empty() ? HUGE_VAL : *least);
  double high = comm.max(values.empty() ? -HUGE_VAL : *most);
  for (int halving = 0; halving < 60; ++halving) {
    const double middle = low / 2 + high / 2;
    const auto under = std::ranges::count_if(values, [&](double value) { return value <= middle; });
    (comm.sum(static_cast<double>(under)) < half ? low : high) = middle;
  }
  return high;
}

/// A loss of bounded slope all but ignores outliers, and so must its units. Ties with the median
/// say nothing of the spread.
void scale_targets(const Communicator& comm, const Terrain& terrain, Geometry& geometry) {
  const Coding moments = agree_on_coding(comm, terrain.samples, Loss::Task::regression, true);
  if (!std::isfinite(moments.deviation))
    refuse("the targets of {} are too large", terrain.samples.name);
  double centre = moments.mean;
  double spread = moments.deviation;
  if (terrain.loss.lipschitz) {
    centre = median(comm, terrain.samples.targets);
    std::vector<double> distances;
    for (const double target : terrain.samples.targets) {
      const double distance = std::abs(target - centre);
      if (distance > 1e-12 * moments.deviation) distances.push_back(distance);
    }
    constexpr double deviations_per_median = 1.48;
    if (comm.any(!distances.empty())) spread = deviations_per_median * median(comm, distances);
  }
  geometry.target_centre = encode(terrain.coding, centre);
  geometry.target_scale = spread / terrain.coding.deviation;
  geometry.loss_scale =
      geometry.target_scale * (terrain.loss.lipschitz ? terrain.loss.slope : geometry.target_scale);
}

/// The penalties count as this much variance in each of the model's inputs. Without it, they would
/// be very steep wherever the samples hardly vary.
double penalty_variance(const Terrain& terrain, const Geometry& geometry) {
  const double gain = terrain.is_linear ? geometry.target_scale : 1;
  const double slope = terrain.penalty.l1 * gain / geometry.loss_scale;
  const double kinks = terrain.whiten ? static_cast<double>(terrain.samples.shape.size()) : 1;
  return kinks * slope * slope + terrain.penalty.l2 * gain * gain / geometry.loss_scale;
}

/// C^(−1/2), which leaves C's null directions as they are.
Matrix inverse_root(const Matrix& scatter) {
  const auto [values, vectors] = dictionary::spectrum(scatter);
  const Row factors = (values.array() > 1e-9).select(values.array().rsqrt(), 1);
  return vectors.transpose() * factors.asDiagonal() * vectors;
}

/// The scatter of the rows (z, 1, y), from which follow a whitening and a linear fit. Under a loss
/// of bounded slope a sample pulls in proportion to its length, not to the square of it. So each is
/// weighted by the inverse of its whitened length, and a few passes settle those: Lewis's weights.
class Scatter {
 public:
  Scatter(const Terrain& terrain, const Geometry& geometry, Row ridge)
      : terrain_(terrain),
        geometry_(geometry),
        inputs_(terrain.samples, geometry.scaling),
        ridge_(std::move(ridge)) {}

  void pass(const Communicator& comm) {
    comm.together([&] {
      own_ = Matrix::Zero(n_ + 1, n_ + 1);
      longest_ = 0;
      const Range all{0, terrain_.samples.size()};
      for (std::size_t first = 0; first < all.size; first += block_rows) {
        add(read(all.piece(first, block_rows)));
      }
      own_ = own_.selfadjointView<Eigen::Upper>();
    });
    own_ /= comm.mean(static_cast<double>(terrain_.samples.size()));
    Matrix all = own_ / comm.size();
    comm.sum(dictionary::elements(all));
    all.diagonal().head(n_ - 1) += ridge_;
    comm.together([&] { whitening_ = inverse_root(all.topLeftCorner(n_, n_)); });
    fit_ = all.row(n_).head(n_) * whitening_;
    residual_ = std::sqrt(std::max(all(n_, n_) - fit_.squaredNorm(), 1e-12));
  }

  void store(const Communicator& comm, Geometry& geometry) const {
    geometry.whitening.assign(whitening_.data(), whitening_.data() + whitening_.size());
    if (terrain_.coding.classes.empty()) geometry.residual = residual_;
    double typical = 0;
    comm.together([&] {
      typical = dictionary::spectrum(whitening_ * own_.topLeftCorner(n_, n_) * whitening_)
                    .values.maxCoeff();
    });
    const auto size = static_cast<double>(terrain_.samples.size());
    const double steps = std::max(size / static_cast<double>(terrain_.batch), 1.0);
    geometry.curvature = {comm.max(typical), comm.max(longest_ * steps) / comm.mean(size),
                          comm.mean(typical)};
  }

 private:
  static constexpr std::size_t block_rows = 256;

  Matrix read(Range rows) const {
    Matrix block(rows.size, n_ + 1);
    for (Eigen::Index i = 0; i < block.rows(); ++i) {
      read_input(inputs_, rows.first + i, {&block(i, 0), inputs_.offset.size()});
      const double target = encode(terrain_.coding, terrain_.samples.targets[rows.first + i]);
      block(i, n_ - 1) = 1;
      block(i, n_) = terrain_.coding.classes.empty()
                         ? (target - geometry_.target_centre) / geometry_.target_scale
                         : 0;
    }
    return block;
  }

  void add(Matrix block) {
    const Matrix white = block.leftCols(n_) * whitening_;
    for (Eigen::Index i = 0; i < block.rows(); ++i) {
      const double squares = white.row(i).squaredNorm();
      longest_ = std::max(longest_, squares);
      if (!terrain_.loss.lipschitz) continue;
      const double miss = (block(i, n_) - white.row(i).dot(fit_)) / residual_;
      block.row(i) /= std::pow((squares + miss * miss) / static_cast<double>(n_ + 1), 0.25);
    }
    own_.selfadjointView<Eigen::Upper>().rankUpdate(block.transpose());
  }

  const Terrain& terrain_;
  const Geometry& geometry_;
  Inputs inputs_;
  Row ridge_;
  Eigen::Index n_ = ridge_.size() + 1;
  Matrix whitening_ = Matrix::Identity(n_, n_);
  Row fit_ = Row::Zero(n_);
  double residual_ = 1;
  Matrix own_;
  double longest_ = 0;
};

}  // namespace

bool can_whiten(double samples, std::size_t features, std::size_t outputs) {
  const auto n = static_cast<double>(features);
  return samples >= 2 * n && n * n * static_cast<double>(outputs) <= 512 * 512;
}

Geometry measure_geometry(const Communicator& comm, const Terrain& terrain, const Scaling& units) {
  const Samples& samples = terrain.samples;
  Geometry geometry{measure_scaling(samples, [&](std::span<double> sums) { comm.sum(sums); })};
  std::vector<double>& deviation = geometry.scaling.deviation;
  if (first_not_finite(deviation)) refuse("the values of {} are too large", samples.name);
  if (terrain.coding.classes.empty()) scale_targets(comm, terrain, geometry);
  const double extra = std::sqrt(penalty_variance(terrain, geometry));
  for (std::size_t c = 0; c < deviation.size(); ++c) {
    deviation[c] = std::hypot(deviation[c], extra * units.deviation[c]);
  }
  if (!terrain.whiten) return geometry;

  comm.together([] { reserve_blas_buffers(1); });
  const BlasThreads blas(1);
  Row ridge(samples.shape.size());
  for (Eigen::Index j = 0; j < ridge.size(); ++j) {
    const std::size_t c = j % deviation.size();
    ridge[j] = std::pow(extra * units.deviation[c] / deviation[c], 2);
  }
  Scatter scatter(terrain, geometry, ridge);
  for (int pass = 0; pass < (terrain.loss.lipschitz ? 4 : 2); ++pass) scatter.pass(comm);
  scatter.store(comm, geometry);
  return geometry;
}

}  // namespace dunlin
