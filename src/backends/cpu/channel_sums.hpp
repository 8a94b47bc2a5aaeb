#pragma once

#include <algorithm>
#include <span>
#include <utility>
#include <vector>

namespace dunlin::cpu {

/// Sums over a batch. A kernel adds up one chunk in T; the chunks are added in double.
template <class T>
class ChannelSums {
 public:
  ChannelSums(std::size_t size, std::size_t workers)
      : parts_(workers, {std::vector<T>(size + apart), std::vector<double>(size + apart)}),
        total_(size) {}

  /// Calls kernel(sums) with zeros to add to.
  template <class Kernel>
  void add(std::size_t worker, const Kernel& kernel) {
    Part& part = parts_[worker];
    kernel(part.chunk.data());
    for (std::size_t i = 0; i < total_.size(); ++i) part.sum[i] += std::exchange(part.chunk[i], 0);
  }

  /// The sums since the last call.
  std::span<const double> take() {
    std::fill(total_.begin(), total_.end(), 0);
    for (Part& part : parts_) {
      for (std::size_t i = 0; i < total_.size(); ++i) total_[i] += std::exchange(part.sum[i], 0);
    }
    return total_;
  }

 private:
  /// Keeps the workers out of each other's cache lines.
  static constexpr std::size_t apart = 32;

  struct Part {
    std::vector<T> chunk;
    std::vector<double> sum;
  };

  std::vector<Part> parts_;
  std::vector<double> total_;
};

}  // namespace dunlin::cpu
