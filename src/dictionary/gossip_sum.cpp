#include "dictionary/gossip_sum.hpp"

#include "gossip/consensus.hpp"

namespace dunlin::dictionary {

GossipSum::GossipSum(const Communicator& comm, const Gossip& gossip, Device& exact)
    : comm_(comm), gossip_(averaging(gossip)), exact_(exact) {}

// A weight travels with the sums, since a directed graph leaves each agent some multiple of them.
Matrix GossipSum::operator()(Eigen::Index rows, Eigen::Index columns,
                             const std::function<void(Eigen::Ref<Matrix>)>& add) {
  Matrix sums;
  std::optional<Vector> z;
  std::optional<Channel> channel;
  comm_.together([&] {
    sums.setZero(rows + 1, columns);
    add(sums.topRows(rows));
    sums(rows, 0) = 1.0 / comm_.size();
    z.emplace(exact_, sums.size()).write(elements(sums));
    channel.emplace(gossip_, *z, Stochastic::columns);
  });
  *z = channel->mix(*z, 0);
  z->read(elements(sums));
  return sums.topRows(rows) / sums(rows, 0);
}

}  // namespace dunlin::dictionary
