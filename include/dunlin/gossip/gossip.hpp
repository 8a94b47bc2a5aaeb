#pragma once

#include <dunlin/comm/communicator.hpp>
#include <dunlin/comm/request.hpp>
#include <dunlin/compute/vector.hpp>
#include <dunlin/graph/mixing.hpp>

#include <cstdint>
#include <memory>

namespace dunlin {

/// What an agent's exchanges have cost so far, over all channels.
struct Traffic {
  std::int64_t bytes_sent = 0;  ///< counting each neighbour's copy
  double wait_seconds = 0;
};

/// An agent's links to its neighbours.
class Gossip {
 public:
  /// Collective.
  Gossip(const Communicator& comm, std::unique_ptr<MixingSchedule> schedule);

  const MixingSchedule& schedule() const { return *schedule_; }

  const Traffic& traffic() const { return traffic_; }
  std::int64_t bytes_sent() const { return traffic_.bytes_sent; }

 private:
  friend class Channel;

  std::unique_ptr<MixingSchedule> schedule_;
  Communicator graph_;
  Traffic traffic_;
};

/// Carries one variable to the neighbours and theirs back. All agents must start their channels'
/// exchanges in the same order.
class Channel {
 public:
  class Exchange;

  /// For vectors of the size and device of `like`.
  Channel(Gossip& gossip, const Vector& like);

  /// Starts sending z, which must not change until the exchange has been waited for.
  [[nodiscard]] Exchange start(const Vector& z, std::int64_t round);

  /// Wz, with nothing to do meanwhile.
  Expression mix(const Vector& z, std::int64_t round);

 private:
  Gossip& gossip_;
  Vector copies_;
};

/// An exchange in flight.
class Channel::Exchange {
 public:
  /// Wz, as an expression that holds until the channel's next exchange.
  Expression wait();

 private:
  friend class Channel;
  Exchange(Channel& channel, const Vector& z, std::int64_t round);

  Channel& channel_;
  const Vector& z_;
  std::int64_t round_;
  Request request_;
};

}  // namespace dunlin
