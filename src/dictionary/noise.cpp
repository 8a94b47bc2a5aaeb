#include "dictionary/noise.hpp"

#include <algorithm>
#include <numbers>

namespace dunlin::dictionary {
namespace {

/// Of the patches whose mean is `margin` from both ends; nothing if they are under `fewest`.
std::optional<Matrix> covariance_within(GossipSum& sum, const Floats& patches, double margin,
                                        double white, double fewest) {
  const Eigen::Index n = patches.cols();
  Matrix moments = sum(n + 1, n + 1, [&](Eigen::Ref<Matrix> own) {
    Matrix chosen(patches.rows(), n + 1);
    Eigen::Index count = 0;
    for (const auto& patch : patches.rowwise()) {
      if (patch.mean() >= margin && patch.mean() <= white - margin)
        chosen.row(count++) << patch.cast<double>(), 1;
    }
    if (count > 0)
      own.selfadjointView<Eigen::Upper>().rankUpdate(chosen.topRows(count).transpose());
  });
  if (moments(n, n) < fewest) return std::nullopt;
  moments /= double{moments(n, n)};
  return moments.topLeftCorner(n, n) - moments.col(n).head(n) * moments.col(n).head(n).transpose();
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

// Clipping hides noise, so a second look leaves out the patches near black and white.
double estimate_noise(GossipSum& sum, const Floats& patches, double white) {
  const double first = deviation_in(*covariance_within(sum, patches, -1, white, 0));
  const auto clear = covariance_within(sum, patches, 2.5 * first, white,
                                       20.5 * static_cast<double>(patches.cols()));
  return clear ? deviation_in(*clear) : first;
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
