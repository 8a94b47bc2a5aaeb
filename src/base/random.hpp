#pragma once

#include <cmath>
#include <cstdint>
#include <numbers>
#include <span>
#include <utility>

namespace dunlin {

/// What random numbers are drawn for. Results depend on these values, so add new ones at the end.
enum class Stream : std::uint64_t {
  parameters,
  batches,
  graph,
  dealing,
  dictionary,
  codes,
  probe,
  augmentation
};

/// A stream that is a pure function of its key, so there is never a generator to save. The n-th
/// number is SplitMix64's hash of key + n. The distributions are written out because those of
/// <random> differ between standard libraries.
class Random {
 public:
  Random(std::uint64_t seed, Stream stream, std::uint64_t agent = 0, std::uint64_t step = 0) {
    for (const std::uint64_t part : {seed, static_cast<std::uint64_t>(stream), agent, step}) {
      counter_ = bits() ^ part;
    }
    counter_ = bits();
  }

  std::uint64_t bits() {
    std::uint64_t z = counter_ += 0x9e3779b97f4a7c15;
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
    z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
    return z ^ (z >> 31);
  }

  /// Uniform in [0, 1).
  double uniform() { return static_cast<double>(bits() >> 11) * 0x1p-53; }

  /// Uniform in [0, bound).
  std::size_t below(std::size_t bound) { return bits() % bound; }

  /// Standard normal, by Box and Muller's transform.
  double normal() {
    const double radius = std::sqrt(-2 * std::log(1 - uniform()));
    return radius * std::cos(2 * std::numbers::pi * uniform());
  }

  void shuffle(std::span<std::size_t> items) {
    for (std::size_t i = items.size(); i > 1; --i) std::swap(items[i - 1], items[below(i)]);
  }

 private:
  std::uint64_t counter_ = 0;
};

}  // namespace dunlin
