#pragma once

#include "nn/plan.hpp"

namespace dunlin::nn {

/// Where each buffer starts in one vector. Buffers that are never needed at once share space.
struct ArenaLayout {
  std::vector<std::size_t> offsets;
  std::size_t size = 0;
};

ArenaLayout lay_out(const Plan& plan, std::size_t samples);

/// The samples of a batch to take at once. Batch norm needs them all; otherwise memory need not
/// grow with the batch.
std::size_t samples_at_once(const Plan& plan, std::size_t batch);

}  // namespace dunlin::nn
