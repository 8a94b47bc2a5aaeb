#include <dunlin/comm/communicator.hpp>

#include <dunlin/comm/request.hpp>

#include "base/fail.hpp"
#include "comm/check.hpp"

#include <fmt/ranges.h>

#include <cmath>
#include <numeric>
#include <sstream>

namespace dunlin {
namespace {

MPI_Comm duplicate(MPI_Comm parent) {
  require_running_mpi();
  if (parent == MPI_COMM_NULL) refuse("the communicator is MPI_COMM_NULL");
  int between_groups = 0;
  check_mpi(MPI_Comm_test_inter(parent, &between_groups));
  if (between_groups != 0) refuse("the communicator must not be an intercommunicator");
  MPI_Comm comm = MPI_COMM_NULL;
  check_mpi(MPI_Comm_dup(parent, &comm));
  return comm;
}

/// Runs a non-blocking collective to its end. Unlike the blocking form, the wait yields the core.
template <class Collective, class... Arguments>
void run(Collective collective, Arguments... arguments) {
  require_running_mpi();
  Request request;
  check_mpi(collective(arguments..., request.handle()));
  request.wait();
}

void reduce(MPI_Comm comm, std::span<double> values, MPI_Op operation) {
  run(MPI_Iallreduce, MPI_IN_PLACE, values.data(), mpi_count(values.size()), MPI_DOUBLE, operation,
      comm);
}

}  // namespace

Communicator::Communicator(MPI_Comm parent) : Communicator(duplicate(parent), Adopt{}) {}

Communicator::Communicator(MPI_Comm comm, Adopt /*unused*/) : comm_(comm) {
  check_mpi(MPI_Comm_rank(comm_, &rank_));
  check_mpi(MPI_Comm_size(comm_, &size_));
}

Communicator::~Communicator() {
  if (mpi_is_running()) MPI_Comm_free(&comm_);
}

Communicator Communicator::with_neighbours(std::span<const int> sources,
                                           std::span<const int> destinations) const {
  // MPI_UNWEIGHTED is a small number cast to a pointer, which compilers would warn of.
  int* volatile unweighted = MPI_UNWEIGHTED;
  MPI_Comm graph = MPI_COMM_NULL;
  check_mpi(MPI_Dist_graph_create_adjacent(
      comm_, mpi_count(sources.size()), sources.data(), unweighted, mpi_count(destinations.size()),
      destinations.data(), unweighted, MPI_INFO_NULL, /*reorder=*/0, &graph));
  return {graph, Adopt{}};
}

Communicator Communicator::on_this_node() const {
  MPI_Comm node = MPI_COMM_NULL;
  check_mpi(MPI_Comm_split_type(comm_, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node));
  return {node, Adopt{}};
}

void Communicator::sum(std::span<double> values) const { reduce(comm_, values, MPI_SUM); }

double Communicator::sum(double value) const {
  sum({&value, 1});
  return value;
}

double Communicator::max(double value) const {
  reduce(comm_, {&value, 1}, MPI_MAX);
  return value;
}

std::vector<double> Communicator::concatenate(std::span<const double> values) const {
  const int count = mpi_count(values.size());
  std::vector<int> counts(size_);
  run(MPI_Iallgather, &count, 1, MPI_INT, counts.data(), 1, MPI_INT, comm_);
  std::vector<double> all(mpi_count(std::accumulate(counts.begin(), counts.end(), std::size_t{0})));
  if (all.empty()) return all;
  std::vector<int> offsets(size_);
  std::exclusive_scan(counts.begin(), counts.end(), offsets.begin(), 0);
  run(MPI_Iallgatherv, values.data(), count, MPI_DOUBLE, all.data(), counts.data(), offsets.data(),
      MPI_DOUBLE, comm_);
  return all;
}

void Communicator::send_to_root(int from, std::span<const double> values,
                                std::span<double> received) const {
  Request sending;
  if (rank_ == from) {
    check_mpi(MPI_Isend(values.data(), mpi_count(values.size()), MPI_DOUBLE, 0, 0, comm_,
                        sending.handle()));
  }
  if (is_root())
    run(MPI_Irecv, received.data(), mpi_count(received.size()), MPI_DOUBLE, from, 0, comm_);
}

std::string Communicator::broadcast(std::string text, int from) const {
  int length = mpi_count(text.size());
  run(MPI_Ibcast, &length, 1, MPI_INT, from, comm_);
  text.resize(length);
  run(MPI_Ibcast, text.data(), length, MPI_CHAR, from, comm_);
  return text;
}

void Communicator::together(const std::function<void()>& work) const {
  std::optional<Error> error;
  try {
    work();
  } catch (...) {
    error = current_error();
  }
  throw_first(error);
}

void Communicator::on_root(const std::function<void()>& work) const {
  together([&] {
    if (is_root()) work();
  });
}

void Communicator::require_same(const std::vector<std::string>& facts) const {
  std::istringstream roots(broadcast(fmt::format("{}", fmt::join(facts, std::string(1, '\0')))));
  together([&] {
    for (const std::string& own : facts) {
      std::string other;
      std::getline(roots, other, '\0');
      if (own == other) continue;
      refuse("all ranks must pass the same, but rank 0 has {} and rank {} has {}", other, rank_,
             own);
    }
  });
}

void Communicator::throw_first(const std::optional<Error>& error, std::int64_t order) const {
  const double own = error ? static_cast<double>(order) : HUGE_VAL;
  const double first = min(own);
  if (first == HUGE_VAL) return;
  const auto from = static_cast<int>(min(own == first ? rank_ : size_));
  const auto status = static_cast<int>(sum(rank_ == from ? static_cast<int>(error->status()) : 0));
  throw Error(static_cast<Status>(status), broadcast(rank_ == from ? error->what() : "", from));
}

bool mpi_is_running() noexcept {
  int initialized = 0;
  int finalized = 0;
  MPI_Initialized(&initialized);
  MPI_Finalized(&finalized);
  return initialized != 0 && finalized == 0;
}

void require_running_mpi() {
  if (!mpi_is_running()) refuse("Dunlin works only between MPI_Init and MPI_Finalize");
}

Error current_error() {
  try {
    throw;
  } catch (const Error& error) {
    return error;
  } catch (const std::bad_alloc&) {
    return {Status::failed, "out of memory"};
  } catch (const std::exception& error) {
    return {Status::failed, error.what()};
  } catch (...) {
    return {Status::failed, "an exception of unknown type"};
  }
}

}  // namespace dunlin
