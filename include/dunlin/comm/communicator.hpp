#pragma once

#include <dunlin/base/export.h>
#include <dunlin/base/error.hpp>

#include <mpi.h>

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace dunlin {

/// A communicator that the library owns. All functions but the accessors are collective. The
/// global ones serve set-up and scoring; iterates travel through Gossip.
class DUNLIN_API Communicator {
 public:
  /// Duplicates `parent`, so that the caller's own messages never meet ours.
  explicit Communicator(MPI_Comm parent);
  ~Communicator();
  Communicator(const Communicator&) = delete;
  Communicator& operator=(const Communicator&) = delete;

  /// The same ranks on a distributed graph topology. Blocks arrive in the order of `sources`.
  Communicator with_neighbours(std::span<const int> sources,
                               std::span<const int> destinations) const;

  /// The ranks that share this one's node.
  Communicator on_this_node() const;

  int rank() const { return rank_; }
  int size() const { return size_; }
  bool is_root() const { return rank_ == 0; }
  MPI_Comm handle() const { return comm_; }

  void sum(std::span<double> values) const;
  double sum(double value) const;
  double mean(double value) const { return sum(value) / size_; }
  double max(double value) const;
  double min(double value) const { return -max(-value); }
  bool any(bool value) const { return max(value ? 1 : 0) > 0; }

  /// Every rank's values, of any length, in rank order.
  std::vector<double> concatenate(std::span<const double> values) const;

  /// The root's `received` gets the values of rank `from`. The other ranks do nothing.
  void send_to_root(int from, std::span<const double> values, std::span<double> received) const;

  std::string broadcast(std::string text, int from = 0) const;

  /// Runs `work`, which must not communicate. If it throws on any rank, all throw the same Error.
  void together(const std::function<void()>& work) const;

  /// The same for work that only the root does.
  void on_root(const std::function<void()>& work) const;

  /// Refuses, on all ranks, the first of the facts in which some rank differs from the root. A fact
  /// is a phrase such as "--method dsgd" or "5 doubles".
  void require_same(const std::vector<std::string>& facts) const;

  /// If any rank has an error, all throw the one of lowest `order`, then of lowest rank.
  void throw_first(const std::optional<Error>& error, std::int64_t order = 0) const;

 private:
  struct Adopt {};
  Communicator(MPI_Comm comm, Adopt);

  MPI_Comm comm_;
  int rank_ = 0;
  int size_ = 0;
};

/// Whether MPI has been initialised, and not yet finalised.
DUNLIN_API bool mpi_is_running() noexcept;

/// The exception being handled, as an Error.
DUNLIN_API Error current_error();

}  // namespace dunlin
