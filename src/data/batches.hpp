#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace dunlin {

/// An agent's minibatches, as a pure function of (seed, agent, step). Each pass over the shard is
/// a new permutation, and leaves out the few samples that do not fill a batch.
class Batches {
 public:
  /// A batch larger than the shard is the whole shard.
  Batches(std::size_t samples, std::size_t batch, std::uint64_t seed, int agent);

  std::size_t size() const { return batch_; }

  /// The rows hold until the next call.
  std::span<const std::size_t> rows(std::int64_t step);

 private:
  std::vector<std::size_t> order_;
  std::size_t batch_;
  std::uint64_t seed_;
  int agent_;
  std::int64_t pass_ = -1;
};

}  // namespace dunlin
