#include "nn/arena.hpp"

#include <algorithm>
#include <limits>
#include <map>
#include <numeric>

namespace dunlin::nn {
namespace {

struct Lifetime {
  std::size_t first = std::numeric_limits<std::size_t>::max();
  std::size_t last = 0;
};

/// Of n operations, the i-th runs forward at time i and backward at time 2n − i.
std::vector<Lifetime> lifetimes(const Plan& plan) {
  std::vector<Lifetime> lives(plan.buffers.size());
  const auto use = [&](std::optional<Buffer> buffer, std::size_t time) {
    if (!buffer) return;
    lives[*buffer] = {std::min(lives[*buffer].first, time), std::max(lives[*buffer].last, time)};
  };
  const std::size_t count = plan.operations.size();
  for (std::size_t i = 0; i < count; ++i) {
    const Operation& op = plan.operations[i];
    for (const std::size_t time : {i, 2 * count - i}) {
      use(op.in.main.values, time);
      use(op.in.kept, time);
      use(op.out.values, time);
      use(op.out.pool_choices, time);
      if (op.out.norm) use(op.out.norm->coefficients, time);
    }
    use(op.in.gradient, 2 * count - i);
    use(op.out.gradient, 2 * count - i);
  }
  return lives;
}

}  // namespace

// Each buffer, in order of first use, takes the lowest gap that fits it.
ArenaLayout lay_out(const Plan& plan, std::size_t samples) {
  // The spare line keeps tensors whose sizes are powers of two out of each other's cache sets.
  constexpr std::size_t line = 16;
  constexpr std::size_t spare = 17 * line;
  const std::vector<Lifetime> lives = lifetimes(plan);
  std::vector<Buffer> order(lives.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(),
                   [&](Buffer a, Buffer b) { return lives[a].first < lives[b].first; });
  const auto length = [&](Buffer buffer) {
    const auto [per_sample, fixed] = plan.buffers[buffer];
    return ceil_div(fixed + samples * per_sample, line) * line + spare;
  };

  ArenaLayout layout{std::vector<std::size_t>(lives.size())};
  std::map<std::size_t, Buffer> in_use;
  for (const Buffer buffer : order) {
    std::erase_if(in_use,
                  [&](auto entry) { return lives[entry.second].last < lives[buffer].first; });
    std::size_t offset = 0;
    for (const auto& [start, other] : in_use) {
      if (offset + length(buffer) <= start) break;
      offset = start + length(other);
    }
    in_use[offset] = buffer;
    layout.offsets[buffer] = offset;
    layout.size = std::max(layout.size, offset + length(buffer));
  }
  return layout;
}

std::size_t samples_at_once(const Plan& plan, std::size_t batch) {
  if (plan.statistics > 0) return std::max<std::size_t>(batch, 1);
  constexpr std::size_t in_cache = 1 << 16;
  constexpr std::size_t in_memory = 1 << 26;
  std::size_t per_sample = 0;
  for (const BufferSize& buffer : plan.buffers) per_sample += buffer.per_sample;
  // Products need some hundred rows, and so does a test set, however small the batch.
  const std::size_t most = std::max<std::size_t>(256, in_cache / per_sample);
  const std::size_t wanted = std::clamp<std::size_t>(batch, 64, most);
  return std::clamp<std::size_t>(in_memory / per_sample, 1, wanted);
}

}  // namespace dunlin::nn
