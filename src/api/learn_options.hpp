#pragma once

#include <dunlin/api/learning.hpp>

#include "dictionary/learner.hpp"
#include "io/state_file.hpp"

namespace dunlin {

inline constexpr std::int64_t most_iterations = 1000;
inline constexpr std::int64_t most_refinements = 200;

/// Checks the options, and fills in the chosen method's defaults for n features.
void settle_options(LearnOptions& options, std::size_t n);

/// Collective. Fills in the rounds.
GossipOptions settle_rounds(const Gossip& gossip, LearnOptions& options);

/// Collective. The times to go through this gossip where the agents must agree closely.
std::int64_t thorough_passes(const Gossip& gossip);

void add_identity(const LearnOptions& options, Identity& identity);

/// The copies of its samples in f64 that the method keeps.
int host_copies(const LearnOptions& options);

/// `cold` says that the start is random, and `passes` are the thorough ones.
std::unique_ptr<dictionary::Learner> make_learner(const LearnOptions& options,
                                                  const dictionary::Workplace& place, bool cold,
                                                  std::int64_t passes);

}  // namespace dunlin
