#include "data/inputs.hpp"

#include "base/random.hpp"
#include "base/square.hpp"
#include "data/sparse.hpp"
#include "data/sparse_batch.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace dunlin {
namespace {

double inner(const std::vector<double>& a, const std::vector<double>& b) {
  return std::transform_reduce(a.begin(), a.end(), b.begin(), 0.0);
}

/// Adds Σ zzᵀv over the batch to `sum`, where z is a row followed by 1.
void add_dense_scatter(const Batch& batch, const std::vector<double>& v, std::vector<double>& sum) {
  std::vector<double> z(v.size(), 1);
  for (const std::size_t row : batch.rows) {
    read_input(batch.inputs, row, std::span(z).first(z.size() - 1));
    const double weight = inner(z, v);
    for (std::size_t j = 0; j < z.size(); ++j) sum[j] += weight * z[j];
  }
}

void add_sparse_scatter(SparseBatch& batch, const std::vector<double>& v,
                        std::vector<double>& sum) {
  std::vector<double> weights(batch.rows());
  batch.multiply(v.data(), v.back(), weights.data());
  sum.back() += batch.add_transposed(weights.data(), sum.data());
}

double longest_sparse_input(const Inputs& inputs) {
  const auto squared = [&](std::size_t j, double value) {
    return square((value - inputs.offset[j]) * inputs.factor[j]);
  };
  double of_zeros = 1;
  for (std::size_t j = 0; j < inputs.offset.size(); ++j) of_zeros += squared(j, 0);
  double most = 1;
  for (std::size_t row = 0; row < inputs.samples.size(); ++row) {
    double squares = of_zeros;
    for_each_stored(inputs.samples, row, [&](std::size_t j, double value) {
      squares += squared(j, value) - squared(j, 0);
    });
    most = std::max(most, squares);
  }
  return most;
}

}  // namespace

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

float blank_of(const Inputs& inputs) {
  const auto blank = static_cast<float>(-inputs.offset[0] * inputs.factor[0]);
  return inputs.samples.shape.channels == 1 && std::abs(blank) < 2 ? blank : 0;
}

void read_input(const Inputs& inputs, std::size_t row, std::span<double> z) {
  const auto standardize = [&](std::size_t j, double value) {
    z[j] = (value - inputs.offset[j]) * inputs.factor[j];
  };
  for (std::size_t j = 0; inputs.samples.sparse && j < z.size(); ++j) standardize(j, 0);
  for_each_stored(inputs.samples, row, standardize);
}

// The power method.
double input_curvature(const Inputs& inputs, std::span<const std::size_t> rows) {
  constexpr int iterations = 8;
  if (rows.empty()) return 0;
  std::vector<double> v(inputs.offset.size() + 1);
  Random random(0, Stream::probe);
  for (double& value : v) value = random.normal();
  std::optional<SparseBatch> sparse;
  if (inputs.samples.sparse) sparse.emplace(inputs).load({inputs, rows});
  std::vector<double> sum(v.size());
  for (int iteration = 0; iteration < iterations; ++iteration) {
    const double scale = 1 / std::sqrt(inner(v, v)) / static_cast<double>(rows.size());
    for (double& value : v) value *= scale;
    sparse ? add_sparse_scatter(*sparse, v, sum) : add_dense_scatter({inputs, rows}, v, sum);
    std::swap(v, sum);
    std::fill(sum.begin(), sum.end(), 0);
  }
  return std::sqrt(inner(v, v));
}

double longest_input(const Inputs& inputs) {
  if (inputs.samples.sparse) return longest_sparse_input(inputs);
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
