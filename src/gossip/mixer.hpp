#pragma once

#include <dunlin/gossip/gossip.hpp>

namespace dunlin {

/// One round of mixing, for vectors of one size.
class Mixer {
 public:
  virtual ~Mixer() = default;

  virtual void start(const Vector& z, std::int64_t round) = 0;

  /// Wz, or what stands for it, until the next round starts.
  virtual Expression finish(const Vector& z) = 0;

  virtual State state() { return {}; }
};

std::unique_ptr<Mixer> make_exact_mixer(Links& links, Traffic& traffic, const Vector& like);

/// Its options are those of a Gossip.
std::unique_ptr<Mixer> make_compressing_mixer(Links& links, Traffic& traffic, const Vector& like,
                                              const GossipOptions& options);

/// Nothing for none. It refuses what names no compressor.
std::optional<double> default_consensus_step(std::string_view compress);

}  // namespace dunlin
