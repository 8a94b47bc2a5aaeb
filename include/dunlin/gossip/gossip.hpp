#pragma once

#include <dunlin/base/export.h>
#include <dunlin/comm/communicator.hpp>
#include <dunlin/compute/vector.hpp>
#include <dunlin/graph/mixing.hpp>

#include <cstdint>
#include <memory>
#include <optional>

namespace dunlin {

class Links;
class Mixer;

/// What a step's Wz stands for, in every channel of a run.
struct GossipOptions {
  std::int64_t rounds = 1;        ///< of mixing, one after another
  bool chebyshev = false;         ///< combines them by Chebyshev's recurrence
  std::int64_t local_steps = 1;   ///< only the last of so many steps mixes, and W = I in the others
  std::string compress = "none";  ///< bf16, sign or top-k:FRACTION
  std::optional<double> consensus_step = {};  ///< γ, the share of a compressed round that is taken
};

/// What an agent's exchanges have cost so far, over all channels.
struct Traffic {
  std::int64_t bytes_sent = 0;  ///< counting each neighbour's copy
  double wait_seconds = 0;
};

/// An agent's links to its neighbours, and how a run uses them.
class DUNLIN_API Gossip {
 public:
  /// Collective.
  Gossip(const Communicator& comm, MixingSchedule schedule);

  /// Collective. The same links with other options, and an account of its own.
  Gossip(const Gossip& other, GossipOptions options);

  const MixingSchedule& schedule() const;

  /// With the consensus step filled in.
  const GossipOptions& options() const { return options_; }

  const Traffic& traffic() const { return traffic_; }
  std::int64_t bytes_sent() const { return traffic_.bytes_sent; }

  /// Collective. The share of a disagreement that a round leaves in the long run.
  double rho() const;

  /// Collective. The rounds that leave under `share` of a disagreement.
  std::int64_t rounds_to_leave(double share, bool chebyshev) const;

  /// Collective. Replaces z by the agents' exact mean, over all ranks and not by gossip.
  void all_reduce(Vector& z);

  /// For a method that feeds what mixing changes back into its step. It would build up the lag of
  /// sign and top-k compression, so those are refused, with the method to use `instead`.
  void require_prompt_mixing(std::string_view instead) const;

  /// After a step that has thrown: sends NaN on each channel that it has left out, in the order in
  /// which they were made, since the neighbours wait. It cannot serve a channel that skips steps.
  void make_up(std::int64_t step);

  /// What its channels carry between steps.
  State state();

 private:
  friend class Channel;

  void* staged(const Vector& z);

  std::shared_ptr<Links> links_;
  GossipOptions options_;
  double rho_ = 0;  ///< only Chebyshev's recurrence needs it
  Traffic traffic_;
  std::vector<std::weak_ptr<Mixer>> mixers_;
  std::shared_ptr<Staging> staging_;                       ///< for `all_reduce`...
  std::pair<const Device*, std::size_t> staged_for_ = {};  ///< ...of this device and size
};

/// Carries one variable to the neighbours and theirs back. All agents must start their channels'
/// exchanges in the same order, and wait for them in the same order.
class DUNLIN_API Channel {
 public:
  class Exchange;

  /// For vectors of the size and device of `like`. It refuses a graph whose W is not of the kind
  /// that the method `needs`.
  Channel(Gossip& gossip, const Vector& like, Stochastic needs = Stochastic::doubly);

  /// Says that some steps will not use it, so that none is made up for it.
  void skip_steps();

  /// Starts sending z, which must not change until the exchange has been waited for.
  [[nodiscard]] Exchange start(const Vector& z, std::int64_t step);

  /// Wz, with nothing to do meanwhile.
  Expression mix(const Vector& z, std::int64_t step);

 private:
  Expression later_rounds(Expression mixed, const Vector& z, std::int64_t first_round);

  Gossip& gossip_;
  std::size_t size_;
  const Device& device_;
  std::shared_ptr<Mixer> mixer_;
  std::vector<Vector> between_rounds_;
};

/// An exchange in flight. It advances while the vector's device computes.
class DUNLIN_API Channel::Exchange {
 public:
  ~Exchange();
  Exchange(const Exchange&) = delete;
  Exchange& operator=(const Exchange&) = delete;

  /// Wz, as an expression that holds until the channel's next exchange.
  Expression wait();

 private:
  friend class Channel;
  Exchange(Channel& channel, const Vector& z, std::int64_t step);

  Channel& channel_;
  const Vector& z_;
  std::optional<std::int64_t> round_;  ///< while it is in flight
  Expression mixed_ = z_;
};

}  // namespace dunlin
