#include "dictionary/patch_clusters.hpp"

#include <algorithm>
#include <numeric>

namespace dunlin::dictionary {
namespace {

using Eigen::Index;
using Eigen::indexing::all;

constexpr Index kinds = 24;
constexpr Index levels_at_start = 4;
constexpr int fits = 6;

/// The variance of a pilot's own error, along any axis.
constexpr double pilot_error = 0.03;

/// How far a coefficient's variance is its cluster's, and not the square of its pilot's.
constexpr float share_of_cluster = 0.6F;

}  // namespace

PatchClusters::PatchClusters(GossipSum& sum, const PatchGrid& grid, const Floats& pilots,
                             const Floats& noisy, const HostProduct& product, Random random)
    : clusters_(kinds),
      leading_(std::min<Index>(pilots.cols() > 64 ? 24 : 16, pilots.cols())),
      scaled_axes_(pilots.cols(), kinds * leading_),
      tail_weights_(kinds),
      constants_(kinds) {
  const Eigen::VectorXf energy = pilots.rowwise().squaredNorm();
  std::vector<Index> order(pilots.rows());
  std::ranges::iota(order, 0);
  std::stable_sort(order.begin(), order.end(),
                   [&](Index a, Index b) { return energy[a] < energy[b]; });
  const Index per_level =
      std::clamp<Index>(std::lround(grid.patches_per_number() / 100), 1, kinds / levels_at_start);
  Members members(kinds);
  for (Index place = 0; place < pilots.rows(); ++place) {
    const Index level = place * levels_at_start / pilots.rows();
    members[level + levels_at_start * random.below(per_level)].push_back(order[place]);
  }
  for (int round = 0; round < fits; ++round) {
    fit(sum, pilots, members);
    members = classify(product, pilots);
  }
  measure_signal(sum, noisy, members);
}

void PatchClusters::fit(GossipSum& sum, const Floats& pilots, const Members& members) {
  const Index n = pilots.cols();
  const Matrix moments = sum(kinds * (n + 1), n, [&](Eigen::Ref<Matrix> own) {
    for (Index k = 0; k < kinds; ++k) {
      if (members[k].empty()) continue;
      const Floats q = pilots(members[k], all);
      Floats squares = Floats::Zero(n, n);
      squares.selfadjointView<Eigen::Upper>().rankUpdate(q.transpose());
      own.middleRows(k * (n + 1), n) = squares.cast<double>();
      own(k * (n + 1) + n, 0) = static_cast<double>(q.rows());
    }
  });
  for (Index k = 0; k < kinds; ++k) {
    const double count = std::max(moments(k * (n + 1) + n, 0), 1.0);
    const Spectrum found = spectrum(moments.middleRows(k * (n + 1), n) / count);
    clusters_[k].axes_transposed = found.vectors.cast<float>();
    clusters_[k].axes = clusters_[k].axes_transposed.transpose();

    const Eigen::ArrayXd variances = found.values.array().max(0) + pilot_error;
    const Eigen::ArrayXd leading = variances.tail(leading_);
    const double tail = n > leading_ ? variances.head(n - leading_).mean() : pilot_error;
    const Eigen::VectorXf scales = (1 / tail - 1 / leading).max(0).sqrt().cast<float>();
    scaled_axes_.middleCols(k * leading_, leading_) =
        clusters_[k].axes.rightCols(leading_) * scales.asDiagonal();
    tail_weights_[k] = static_cast<float>(1 / tail);
    constants_[k] = static_cast<float>(leading.log().sum() +
                                       static_cast<double>(n - leading_) * std::log(tail));
  }
}

// Pilots lack the finest detail, which the noisy patches show as variance over 1. Two standard
// errors of that are not believed.
void PatchClusters::measure_signal(GossipSum& sum, const Floats& noisy, const Members& members) {
  const Index n = noisy.cols();
  const Matrix squares = sum(kinds, n + 1, [&](Eigen::Ref<Matrix> own) {
    for (Index k = 0; k < kinds; ++k) {
      if (members[k].empty()) continue;
      const Floats codes = Floats(noisy(members[k], all)) * clusters_[k].axes;
      own.row(k) << codes.cast<double>().colwise().squaredNorm(), static_cast<double>(codes.rows());
    }
  });
  for (Index k = 0; k < kinds; ++k) {
    const double count = std::max(squares(k, n), 1.0);
    clusters_[k].signal = (squares.row(k).head(n).array() / count - 1 - 2 * std::sqrt(2 / count))
                              .max(0)
                              .cast<float>();
  }
}

PatchClusters::Members PatchClusters::classify(const HostProduct& product,
                                               const Floats& pilots) const {
  constexpr Index block = 256;
  Members members(kinds);
  Floats along(block, scaled_axes_.cols());
  for (Index first = 0; first < pilots.rows(); first += block) {
    const Index rows = std::min(block, pilots.rows() - first);
    product(&pilots(first, 0), scaled_axes_.data(), along.data(), rows, pilots.cols(),
            along.cols());
    for (Index i = 0; i < rows; ++i) {
      Eigen::Array<float, kinds, 1> costs =
          tail_weights_ * pilots.row(first + i).squaredNorm() + constants_;
      for (Index k = 0; k < kinds; ++k)
        costs[k] -= along.row(i).segment(k * leading_, leading_).squaredNorm();
      members[std::min_element(costs.begin(), costs.end()) - costs.begin()].push_back(first + i);
    }
  }
  return members;
}

void PatchClusters::filter(const HostProduct& product, const Floats& pilots, Floats& patches,
                           Eigen::VectorXf& weights) const {
  const Members members = classify(product, pilots);
  const Index n = patches.cols();
  Floats both(2 * patches.rows(), n);
  Floats codes(both.rows(), n);
  Eigen::ArrayXf gain(n);
  weights.resize(patches.rows());
  for (Index k = 0; k < kinds; ++k) {
    const Index count = std::ssize(members[k]);
    if (count == 0) continue;
    for (Index i = 0; i < count; ++i) {
      both.row(i) = patches.row(members[k][i]);
      both.row(count + i) = pilots.row(members[k][i]);
    }
    product(both.data(), clusters_[k].axes.data(), codes.data(), 2 * count, n, n);
    for (Index i = 0; i < count; ++i) {
      gain = (1 - share_of_cluster) * codes.row(count + i).transpose().array().square() +
             share_of_cluster * clusters_[k].signal;
      gain /= gain + 1;
      codes.row(i).array() *= gain.transpose();
      weights[members[k][i]] = 1 / (1 + gain.square().sum());
    }
    product(codes.data(), clusters_[k].axes_transposed.data(), both.data(), count, n, n);
    for (Index i = 0; i < count; ++i) patches.row(members[k][i]) = both.row(i);
  }
}

}  // namespace dunlin::dictionary
