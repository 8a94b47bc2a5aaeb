#pragma once

#include "nn/plan.hpp"

namespace dunlin::nn {

/// Where each buffer starts in one vector. Buffers that are never needed at once share space.
struct ArenaLayout {
  std::size_t size = 0;
  /// For each operation, those that recompute dropped values just before its backward pass.
  std::vector<std::vector<Operation>> replays;
  std::vector<std::size_t> offsets = {};
  std::vector<std::size_t> backward_offsets = {};  ///< they differ for what is replayed
};

ArenaLayout lay_out(const Plan& plan, std::size_t samples);

/// The samples of a batch to take at once. Batch norm needs them all; otherwise memory need not
/// grow with the batch.
std::size_t samples_at_once(const Plan& plan, std::size_t batch);

}  // namespace dunlin::nn
