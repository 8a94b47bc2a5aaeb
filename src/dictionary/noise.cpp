#include "dictionary/noise.hpp"

#include "base/fail.hpp"

#include <algorithm>
#include <numbers>

namespace dunlin::dictionary {
namespace {

/// Each pixel's channels become their sum over the root of their number. White noise keeps its
/// deviation there, and JPEG, which smooths the colours, leaves most of it.
Matrix brightness(const Floats& patches, Eigen::Index channels) {
  const Eigen::Index pixels = patches.cols() / channels;
  const Eigen::VectorXf sums =
      Floats::Map(patches.data(), patches.rows() * pixels, channels).rowwise().sum();
  return Floats::Map(sums.data(), patches.rows(), pixels).cast<double>() / std::sqrt(channels);
}

/// The noise's eigenvalues lie evenly about their mean, and the image's above them (Chen, Zhu and
/// Heng, 2015). So the largest are left out until the mean of the rest is their median.
double deviation_in(const Matrix& covariance) {
  const Row values = spectrum(covariance).values;
  Eigen::Index count = values.size();
  while (count > 1 && values.head(count).mean() > values[count / 2]) --count;
  return std::sqrt(std::max(values.head(count).mean(), 0.0));
}

}  // namespace

bool can_estimate_noise(const PatchGrid& grid) {
  return grid.side >= 4 && grid.rows() * grid.columns() >= 16 * grid.side * grid.side;
}

// Where the share q of a normal variable is clipped, its deviation is about 1 − 0.83q of what it
// was.
double estimate_noise(GossipSum& sum, const PatchGrid& grid, const Floats& all, double white) {
  const auto n = static_cast<Eigen::Index>(grid.side * grid.side);
  if (!can_estimate_noise(grid)) {
    refuse("an image of {} is too small to estimate its noise; give --sigma",
           to_string(grid.image));
  }
  Matrix means = sum(n + 2, n, [&](Eigen::Ref<Matrix> own) {
    // A border, or a highlight that is blown out, shows none of the noise.
    std::vector<Eigen::Index> varying;
    const Eigen::Index channels = all.cols() / n;
    for (Eigen::Index i = 0; i < all.rows(); ++i) {
      const Eigen::Index length = all.cols() - channels;
      if (all.row(i).head(length) != all.row(i).tail(length)) varying.push_back(i);
    }
    if (varying.empty()) return;
    const Floats patches = all(varying, Eigen::all);
    const Matrix y = brightness(patches, channels);
    own.topRows(n) = y.transpose() * y;
    own.row(n) = y.colwise().sum();
    own(n + 1, 0) = static_cast<double>(y.rows());
    own(n + 1, 1) = (patches.array() <= 0 || patches.array() >= static_cast<float>(white))
                        .cast<double>()
                        .rowwise()
                        .mean()
                        .sum();
  });
  if (means(n + 1, 0) <= 0) return 0;
  means /= double{means(n + 1, 0)};
  return deviation_in(means.topRows(n) - means.row(n).transpose() * means.row(n)) /
         (1 - 0.83 * std::min(means(n + 1, 1), 0.5));
}

Unclipper::Unclipper(double sigma, double white) : bounds_(static_cast<std::size_t>(white)) {
  // The mean of max(v + noise, 0).
  const auto above_zero = [&](double v) {
    const double t = v / sigma;
    return v * std::erfc(-t / std::numbers::sqrt2) / 2 +
           sigma * std::exp(-t * t / 2) / std::sqrt(2 * std::numbers::pi);
  };
  for (std::size_t i = 0; i < bounds_.size(); ++i) {
    const double v = static_cast<double>(i) + 0.5;
    bounds_[i] = static_cast<float>(above_zero(v) - above_zero(v - white));
  }
}

std::uint16_t Unclipper::operator()(float mean) const {
  return static_cast<std::uint16_t>(std::upper_bound(bounds_.begin(), bounds_.end(), mean) -
                                    bounds_.begin());
}

}  // namespace dunlin::dictionary
