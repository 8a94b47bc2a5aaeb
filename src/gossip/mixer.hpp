#pragma once

#include <dunlin/gossip/gossip.hpp>

namespace dunlin {

/// How a channel has been used, which tells what a step that has thrown still owes.
struct Usage {
  void note(std::int64_t step) {
    regular = owes(step);
    last_step = step;
  }

  bool owes(std::int64_t step) const { return regular && (!last_step || *last_step == step - 1); }

  Device* device = nullptr;
  std::size_t size = 0;
  std::optional<std::int64_t> last_step = {};
  bool regular = true;  ///< once in every step so far
};

/// One round of mixing, for vectors of one size.
class Mixer {
 public:
  virtual ~Mixer() = default;

  virtual void start(const Vector& z, std::int64_t round) = 0;

  /// Wz, or what stands for it, until the next round starts.
  virtual Expression finish(const Vector& z) = 0;

  virtual State state() { return {}; }

  Usage usage;
};

/// The first of a step's rounds, or nothing if the step does not mix.
inline std::optional<std::int64_t> first_round_of(std::int64_t step, const GossipOptions& options) {
  if ((step + 1) % options.local_steps != 0) return std::nullopt;
  return step / options.local_steps * options.rounds;
}

std::unique_ptr<Mixer> make_exact_mixer(Links& links, Traffic& traffic, const Vector& like);

/// Its options are those of a Gossip.
std::unique_ptr<Mixer> make_compressing_mixer(Links& links, Traffic& traffic, const Vector& like,
                                              const GossipOptions& options);

/// Nothing for none. It refuses what names no compressor.
std::optional<double> default_consensus_step(std::string_view compress);

}  // namespace dunlin
