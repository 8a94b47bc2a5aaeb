#pragma once

#include "nn/kernels.hpp"

#include <algorithm>
#include <cmath>
#include <span>

namespace dunlin::cpu {

/// Turns the sums over a batch into the coefficients that inlets and outlets apply.
template <class T>
class BatchNorm {
 public:
  BatchNorm(const nn::Pass& pass, const nn::Norm& norm, Shape shape)
      : pass_(pass),
        norm_(norm),
        channels_(shape.channels),
        count_(static_cast<double>(pass.samples * shape.pixels())) {}

  T* row(nn::Norm::Row which) const { return pass_.at<T>(norm_.coefficients) + which * channels_; }

  /// From Σz and Σz². As in PyTorch, the running variance is the unbiased one.
  void measure(std::span<const double> sums) const {
    constexpr double momentum = 0.1;
    T* running = pass_.running->data<T>() + norm_.statistics;
    const auto follow = [](T& old, double now) { old += static_cast<T>(momentum * (now - old)); };
    for (std::size_t c = 0; c < channels_; ++c) {
      const double mean = sums[c] / count_;
      const double variance = std::max(sums[channels_ + c] / count_ - mean * mean, 0.0);
      normalize(c, mean, variance);
      follow(running[c], mean);
      if (count_ > 1) follow(running[channels_ + c], variance * count_ / (count_ - 1));
    }
  }

  void recall() const {
    const T* known = pass_.statistics->data<T>() + norm_.statistics;
    for (std::size_t c = 0; c < channels_; ++c) normalize(c, known[c], known[channels_ + c]);
  }

  /// From Σ∂y and Σ∂y·z. With ẑ the normalised z, ∂z = scale × (∂y − mean(∂y) − ẑ mean(∂y ẑ)).
  void differentiate(const double* sums, const double* products, Vector& g, bool add) const {
    T* gradient = g.data<T>() + norm_.parameters;
    for (std::size_t c = 0; c < channels_; ++c) {
      const double mean = row(nn::Norm::mean)[c];
      const double inverse = row(nn::Norm::inverse_deviation)[c];
      const double scale = row(nn::Norm::scale)[c];
      const double of_gamma = inverse * (products[c] - mean * sums[c]);
      const double slope = -scale * inverse * of_gamma / count_;
      row(nn::Norm::slope)[c] = static_cast<T>(slope);
      row(nn::Norm::offset)[c] = static_cast<T>(-scale * sums[c] / count_ - slope * mean);
      gradient[c] = static_cast<T>(of_gamma) + (add ? gradient[c] : 0);
      gradient[channels_ + c] = static_cast<T>(sums[c]) + (add ? gradient[channels_ + c] : 0);
    }
  }

 private:
  void normalize(std::size_t c, double mean, double variance) const {
    constexpr double epsilon = 1e-5;
    const T* gamma = pass_.x.data<T>() + norm_.parameters;
    const double inverse = 1 / std::sqrt(variance + epsilon);
    row(nn::Norm::mean)[c] = static_cast<T>(mean);
    row(nn::Norm::inverse_deviation)[c] = static_cast<T>(inverse);
    row(nn::Norm::scale)[c] = static_cast<T>(gamma[c] * inverse);
    row(nn::Norm::shift)[c] = static_cast<T>(gamma[channels_ + c] - mean * gamma[c] * inverse);
  }

  const nn::Pass& pass_;
  nn::Norm norm_;
  std::size_t channels_;
  double count_;
};

}  // namespace dunlin::cpu
