#pragma once

#include <dunlin/comm/communicator.hpp>
#include <dunlin/graph/mixing.hpp>

#include <memory>

namespace dunlin {

class Transfer;

/// One agent's part in one round, on a communicator with a distributed graph topology.
struct Round {
  static constexpr int absent = -1;

  Neighbourhood neighbourhood;
  MPI_Comm comm = MPI_COMM_NULL;
  /// For each source and destination of the communicator, its place in the neighbourhood.
  std::vector<int> source_places = {};
  std::vector<int> destination_places = {};
};

/// A schedule's communicators. Making one is a global operation, and their number is limited. So a
/// periodic schedule has one for each round of its period, and any other has one of all its edges.
class Links {
 public:
  /// Collective.
  Links(const Communicator& comm, MixingSchedule schedule);

  const MixingSchedule& schedule() const { return schedule_; }

  /// For what concerns all ranks. No round uses it, so the ranks' transfers may be at any stage.
  const Communicator& comm() const { return comm_; }

  /// Bounds on the number of sources in a round: this agent's, and any agent's.
  std::size_t most_sources() const { return most_sources_; }
  std::size_t most_sources_anywhere() const { return most_sources_anywhere_; }

  std::shared_ptr<const Round> round(std::int64_t index);

  /// Collective.
  double rho();

  /// Transfers that have started and not yet reached MPI, which must get them in this order.
  std::vector<Transfer*>& unsent() { return unsent_; }

 private:
  std::shared_ptr<const Round> make_round(std::int64_t index, const Communicator& graph,
                                          const Graph& edges) const;

  Communicator comm_;
  MixingSchedule schedule_;
  std::vector<std::unique_ptr<Communicator>> graphs_;
  std::vector<std::shared_ptr<const Round>> rounds_;  ///< of a period, or the last one drawn
  std::int64_t drawn_ = 0;
  std::size_t most_sources_ = 0;
  std::size_t most_sources_anywhere_ = 0;
  std::optional<double> rho_;
  std::vector<Transfer*> unsent_;
};

}  // namespace dunlin
