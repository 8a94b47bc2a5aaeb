#include "data/inputs.hpp"

#include "base/random.hpp"

#include <algorithm>
#include <numeric>

namespace dunlin {

Inputs::Inputs(const Samples& source, const Scaling& scaling)
    : samples(source), offset(source.shape.size()), factor(source.shape.size()) {
  for (std::size_t j = 0; j < offset.size(); ++j) {
    offset[j] = scaling.mean[j % source.shape.channels];
    factor[j] = 1 / scaling.deviation[j % source.shape.channels];
  }
}

void draw_augmentations(std::uint64_t seed, int agent, std::int64_t step,
                        std::span<Augmentation> augmentations) {
  constexpr int padding = 4;
  Random random(seed, Stream::augmentation, agent, step);
  const auto shift = [&] { return static_cast<int>(random.below(2 * padding + 1)) - padding; };
  for (Augmentation& one : augmentations) one = {shift(), shift(), random.below(2) == 1};
}

void read_input(const Inputs& inputs, std::size_t row, std::span<double> z) {
  const auto standardize = [&](const auto& values) {
    for (std::size_t j = 0; j < z.size(); ++j) {
      z[j] = (values[row * z.size() + j] - inputs.offset[j]) * inputs.factor[j];
    }
  };
  std::visit(standardize, inputs.samples.values);
}

// The power method.
double input_curvature(const Inputs& inputs, std::span<const std::size_t> rows) {
  constexpr int iterations = 8;
  if (rows.empty()) return 0;
  const std::size_t features = inputs.offset.size();
  std::vector<double> z(features + 1, 1);
  std::vector<double> v(features + 1);
  Random random(0, Stream::probe);
  for (double& value : v) value = random.normal();
  const auto dot = [](const std::vector<double>& a, const std::vector<double>& b) {
    return std::transform_reduce(a.begin(), a.end(), b.begin(), 0.0);
  };
  for (int iteration = 0; iteration < iterations; ++iteration) {
    const double scale = 1 / std::sqrt(dot(v, v)) / static_cast<double>(rows.size());
    std::vector<double> next(features + 1);
    for (const std::size_t row : rows) {
      read_input(inputs, row, std::span(z).first(features));
      const double weight = scale * dot(z, v);
      for (std::size_t j = 0; j <= features; ++j) next[j] += weight * z[j];
    }
    v = std::move(next);
  }
  return std::sqrt(dot(v, v));
}

double longest_input(const Inputs& inputs) {
  const std::size_t features = inputs.offset.size();
  const auto longest = [&](const auto& values) {
    double most = 0;
    for (std::size_t start = 0; start < values.size(); start += features) {
      double squares = 1;
#pragma omp simd reduction(+ : squares)
      for (std::size_t j = 0; j < features; ++j) {
        const double z = (values[start + j] - inputs.offset[j]) * inputs.factor[j];
        squares += z * z;
      }
      most = std::max(most, squares);
    }
    return most;
  };
  return std::visit(longest, inputs.samples.values);
}

}  // namespace dunlin
