#include "data/statistics.hpp"

#include "base/square.hpp"
#include "data/sparse.hpp"

#include <libdeflate.h>

#include <algorithm>
#include <cmath>

namespace dunlin {
namespace {

std::vector<double> count_nonzero(const Samples& samples) {
  std::vector<double> counts(samples.shape.size());
  for (std::size_t row = 0; row < samples.size(); ++row) {
    for_each_stored(samples, row,
                    [&](std::size_t j, double value) { counts[j] += value != 0 ? 1 : 0; });
  }
  return counts;
}

std::vector<double> sparse_moments(const Samples& samples, std::span<const double> centre) {
  // Features come at random, so all that one needs lies in one line of the cache.
  struct alignas(32) Feature {
    double centre;
    double zeros;
    double sum = 0;
    double squares = 0;

    void add(double value, double times) {
      sum += times * (value - centre);
      squares += times * square(value - centre);
    }
  };
  const auto count = static_cast<double>(samples.size());
  std::vector<Feature> features;
  features.reserve(centre.size());
  for (const double value : centre) features.push_back({value, count});
  for (std::size_t row = 0; row < samples.size(); ++row) {
    for_each_stored(samples, row, [&](std::size_t j, double value) {
      features[j].add(value, 1);
      --features[j].zeros;
    });
  }
  std::vector<double> sums(2 * features.size() + 1, count);
  for (std::size_t j = 0; Feature& feature : features) {
    feature.add(0, feature.zeros);
    sums[j] = feature.sum;
    sums[features.size() + j++] = feature.squares;
  }
  return sums;
}

/// Centring a rare feature would fill in its zeros, and dividing by its deviation would let it
/// drown the others. So it is only scaled, as though it were just common.
void spare_rare_features(const Samples& samples, const SumOverAgents& sum, Scaling& scaling) {
  constexpr double common = 0.1;
  std::vector<double> counts = count_nonzero(samples);
  counts.push_back(static_cast<double>(samples.size()));
  sum(counts);
  for (std::size_t j = 0; j < scaling.mean.size(); ++j) {
    const double share = counts[j] / counts.back();
    if (share == 0 || share >= common) continue;
    scaling.deviation[j] =
        std::hypot(scaling.mean[j], scaling.deviation[j]) * std::sqrt(common / share);
    scaling.mean[j] = 0;
  }
}

/// Σ (v − centre) for each channel, then Σ (v − centre)², then the number of terms.
std::vector<double> moments(const Samples& samples, std::span<const double> centre) {
  if (samples.sparse) return sparse_moments(samples, centre);
  const std::size_t features = samples.shape.size();
  const std::size_t channels = centre.size();
  std::vector<double> centres(features);
  for (std::size_t j = 0; j < features; ++j) centres[j] = centre[j % channels];
  std::vector<double> first(features);
  std::vector<double> second(features);
  const auto add = [&](const auto& values) {
    for (const auto* row = values.data(); row != values.data() + values.size(); row += features) {
#pragma omp simd
      for (std::size_t j = 0; j < features; ++j) {
        const double difference = row[j] - centres[j];
        first[j] += difference;
        second[j] += difference * difference;
      }
    }
  };
  std::visit(add, samples.values);
  std::vector<double> sums(2 * channels + 1);
  for (std::size_t j = 0; j < features; ++j) {
    sums[j % channels] += first[j];
    sums[channels + j % channels] += second[j];
  }
  sums.back() = static_cast<double>(samples.size() * samples.shape.pixels());
  return sums;
}

template <class T>
std::optional<std::size_t> find_not_finite(std::span<const T> values) {
  // This sum, unlike the search, is vectorised. It is zero unless it meets a NaN or an infinity.
  T zero = 0;
#pragma omp simd reduction(+ : zero)
  for (std::size_t i = 0; i < values.size(); ++i) zero += values[i] * 0;
  if (zero == 0) return std::nullopt;
  return std::find_if(values.begin(), values.end(), [](T v) { return !std::isfinite(v); }) -
         values.begin();
}

template <class T>
std::uint32_t extend_crc(std::uint32_t crc, std::span<const T> values) {
  if (values.empty()) return crc;
  return libdeflate_crc32(crc, values.data(), values.size_bytes());
}

}  // namespace

// The second pass is centred on the first one's mean, so a large offset costs no digits.
Scaling measure_scaling(const Samples& samples, const SumOverAgents& sum) {
  constexpr double rounding = 1e-14;
  const std::size_t channels = samples.shape.channels;
  Scaling scaling = no_scaling(channels);
  for (int pass = 0; pass < 2; ++pass) {
    std::vector<double> sums = moments(samples, scaling.mean);
    sum(sums);
    for (std::size_t c = 0; c < channels; ++c) {
      const double offset = sums[c] / sums.back();
      const double variance = sums[channels + c] / sums.back() - offset * offset;
      scaling.mean[c] += offset;
      const bool constant = variance <= square(rounding * scaling.mean[c]);
      scaling.deviation[c] = constant ? 1 : std::sqrt(variance);
    }
  }
  if (samples.sparse) spare_rare_features(samples, sum, scaling);
  return scaling;
}

Scaling no_scaling(std::size_t channels) {
  return {std::vector<double>(channels, 0), std::vector<double>(channels, 1)};
}

std::optional<std::size_t> first_not_finite(std::span<const float> values) {
  return find_not_finite(values);
}

std::optional<std::size_t> first_not_finite(std::span<const double> values) {
  return find_not_finite(values);
}

double largest_magnitude(const Samples& samples) {
  const auto largest = []<class T>(const std::vector<T>& values) {
    T most = 0;
#pragma omp simd reduction(max : most)
    for (std::size_t i = 0; i < values.size(); ++i) {
      const auto magnitude = static_cast<T>(std::abs(+values[i]));
      most = magnitude > most ? magnitude : most;
    }
    return static_cast<double>(most);
  };
  return std::visit(largest, samples.values);
}

std::uint32_t checksum(std::span<const double> values) { return extend_crc(0, values); }

std::uint32_t checksum(const Samples& samples) {
  const auto of_values = [](const auto& values) { return extend_crc(0, std::span(values)); };
  std::uint32_t crc = std::visit(of_values, samples.values);
  if (const auto& sparse = samples.sparse) {
    crc = extend_crc(extend_crc(crc, std::span(sparse->starts)), std::span(sparse->columns));
  }
  return extend_crc(crc, std::span(samples.targets));
}

}  // namespace dunlin
