#include "nn/arena.hpp"

#include <algorithm>
#include <limits>
#include <map>
#include <numeric>

namespace dunlin::nn {
namespace {

/// A stretch of the arena, and the times between which it is in use.
struct Slot {
  std::size_t length = 0;
  std::size_t first = std::numeric_limits<std::size_t>::max();
  std::size_t last = 0;
  std::size_t offset = 0;
};

/// Follows a step forward and back. Each buffer has a slot, and a replayed one gets a second.
class Timeline {
 public:
  Timeline(const Plan& plan, std::size_t samples) : slot_of_(plan.buffers.size()) {
    // The spare line keeps tensors whose sizes are powers of two out of each other's cache sets.
    constexpr std::size_t line = 16;
    constexpr std::size_t spare = 17 * line;
    for (const auto [per_sample, fixed] : plan.buffers) {
      slots_.push_back({ceil_div(fixed + samples * per_sample, line) * line + spare});
    }
    std::ranges::iota(slot_of_, 0);
    for (const Operation& op : plan.operations) {
      visit(op);
      if (op.in.kept && samples * op.in.shape.size() >= plan.replay_size) {
        dropped_[*op.in.kept] = op.in;
      }
    }
    replays_.resize(plan.operations.size());
    for (std::size_t i = plan.operations.size(); i-- > 0;) {
      const Operation& op = plan.operations[i];
      restore(op.in, replays_[i]);
      visit(op);
      use(op.in.gradient);
      use(op.out.gradient);
    }
  }

  ArenaLayout layout() && {
    ArenaLayout layout{.size = place(), .replays = std::move(replays_)};
    for (Buffer buffer = 0; buffer < slot_of_.size(); ++buffer) {
      layout.offsets.push_back(slots_[buffer].offset);
      layout.backward_offsets.push_back(slots_[slot_of_[buffer]].offset);
    }
    return layout;
  }

 private:
  void use(std::optional<Buffer> buffer) {
    if (!buffer) return;
    Slot& slot = slots_[slot_of_[*buffer]];
    slot.first = std::min(slot.first, now_);
    slot.last = now_;
  }

  void visit(const Operation& op) {
    ++now_;
    use(op.in.main.values);
    if (op.in.skip) use(op.in.skip->values);
    use(op.in.kept);
    use(op.out.values);
    use(op.out.pool_choices);
    if (op.out.norm) use(op.out.norm->coefficients);
  }

  /// Replays the dropped values that an inlet reads, each after those that it is made from.
  void restore(const Inlet& reader, std::vector<Operation>& replays) {
    const Buffer main = reader.main.values;
    for (const Buffer buffer :
         {main, reader.skip ? reader.skip->values : main, reader.kept.value_or(main)}) {
      const auto entry = dropped_.extract(buffer);
      if (entry.empty()) continue;
      const Inlet& maker = entry.mapped();
      const Inlet sum{maker.shape, maker.main, maker.skip, maker.relu};
      restore(sum, replays);
      slot_of_[buffer] = slots_.size();
      slots_.push_back({slots_[buffer].length});
      replays.push_back({Operation::Kind::identity, sum, {sum.shape, buffer}, sum.shape});
      visit(replays.back());
    }
  }

  /// Each slot, in order of first use, takes the lowest gap that fits it. Returns the whole size.
  std::size_t place() {
    std::vector<Slot*> order(slots_.size());
    std::ranges::iota(order, slots_.data());
    std::stable_sort(order.begin(), order.end(),
                     [](Slot* a, Slot* b) { return a->first < b->first; });
    std::map<std::size_t, const Slot*> in_use;
    std::size_t size = 0;
    for (Slot* slot : order) {
      std::erase_if(in_use, [&](auto entry) { return entry.second->last < slot->first; });
      for (const auto& [start, other] : in_use) {
        if (slot->offset + slot->length <= start) break;
        slot->offset = start + other->length;
      }
      in_use[slot->offset] = slot;
      size = std::max(size, slot->offset + slot->length);
    }
    return size;
  }

  std::vector<Slot> slots_;
  std::vector<std::size_t> slot_of_;
  std::map<Buffer, Inlet> dropped_;
  std::vector<std::vector<Operation>> replays_;
  std::size_t now_ = 0;
};

}  // namespace

ArenaLayout lay_out(const Plan& plan, std::size_t samples) {
  return Timeline(plan, samples).layout();
}

std::size_t samples_at_once(const Plan& plan, std::size_t batch) {
  if (plan.statistics > 0) return std::max<std::size_t>(batch, 1);
  constexpr std::size_t in_cache = 1 << 16;
  constexpr std::size_t in_memory = 1 << 26;
  std::size_t per_sample = 0;
  for (const BufferSize& buffer : plan.buffers) per_sample += buffer.per_sample;
  // Products need some hundred rows, and so does a test set, however small the batch.
  const std::size_t usual = std::max<std::size_t>(256, in_cache / per_sample);
  // Even parts, since a short last one would still read all the weights.
  const std::size_t parts = std::max<std::size_t>(1, (batch + usual / 2) / usual);
  const std::size_t wanted = std::max<std::size_t>(64, ceil_div(batch, parts));
  return std::clamp<std::size_t>(in_memory / per_sample, 1, wanted);
}

}  // namespace dunlin::nn
