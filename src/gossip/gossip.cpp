#include <dunlin/gossip/gossip.hpp>

#include "base/fail.hpp"
#include "base/resources.hpp"
#include "comm/check.hpp"

#include <utility>

namespace dunlin {

Gossip::Gossip(const Communicator& comm, std::unique_ptr<MixingSchedule> schedule)
    : schedule_(std::move(schedule)),
      graph_(comm.with_neighbours(schedule_->sources(), schedule_->destinations())) {}

Channel::Channel(Gossip& gossip, const Vector& like)
    : gossip_(gossip), copies_(like.device(), like.size() * gossip.schedule().sources().size()) {}

Channel::Exchange Channel::start(const Vector& z, std::int64_t round) { return {*this, z, round}; }

Expression Channel::mix(const Vector& z, std::int64_t round) { return start(z, round).wait(); }

Channel::Exchange::Exchange(Channel& channel, const Vector& z, std::int64_t round)
    : channel_(channel), z_(z), round_(round) {
  Gossip& gossip = channel.gossip_;
  if (z.size() * gossip.schedule().sources().size() != channel.copies_.size() ||
      &z.device() != &channel.copies_.device()) {
    fail("a channel carries vectors of one size and device");
  }
  if (gossip.graph_.size() == 1 || z.size() == 0) return;
  const Precision precision = z.device().precision();
  MPI_Datatype type = precision == Precision::f64 ? MPI_DOUBLE : MPI_FLOAT;
  const int count = mpi_count(z.size());
  check_mpi(MPI_Ineighbor_allgather(z.data(), count, type, channel.copies_.data(), count, type,
                                    gossip.graph_.handle(), request_.handle()));
  gossip.traffic_.bytes_sent += static_cast<std::int64_t>(z.size() * element_size(precision) *
                                                          gossip.schedule().destinations().size());
}

Expression Channel::Exchange::wait() {
  const Stopwatch clock;
  request_.wait();
  channel_.gossip_.traffic_.wait_seconds += clock.seconds();
  return Expression({.kind = Term::Kind::mixed,
                     .z = &z_,
                     .inbox = {&channel_.copies_, channel_.gossip_.schedule_->weights(round_)}});
}

}  // namespace dunlin
