#pragma once

#include <dunlin/data/samples.hpp>
#include <dunlin/data/scaling.hpp>

#include <functional>
#include <optional>
#include <span>

namespace dunlin {

/// Replaces each number by its sum over the agents.
using SumOverAgents = std::function<void(std::span<double>)>;

/// Each channel's mean and deviation over all agents' samples. A constant one gets deviation 1.
/// Of sparse samples, a feature that under a tenth have keeps its zeros: its mean is given as 0.
Scaling measure_scaling(const Samples& samples, const SumOverAgents& sum);

Scaling no_scaling(std::size_t channels);

/// The position of the first NaN or infinity.
std::optional<std::size_t> first_not_finite(std::span<const float> values);
std::optional<std::size_t> first_not_finite(std::span<const double> values);
inline std::optional<std::size_t> first_not_finite(std::span<const std::uint8_t> /*values*/) {
  return std::nullopt;
}

double largest_magnitude(const Samples& samples);

std::uint32_t checksum(std::span<const double> values);

/// Of the values and the targets.
std::uint32_t checksum(const Samples& samples);

}  // namespace dunlin
