#include "api/learning_data.hpp"

#include "backends/backend.hpp"
#include "base/lapack.hpp"
#include "base/resources.hpp"

namespace dunlin {

LearningData::LearningData(Agent& agent, Samples own, bool whitens)
    : coordinates{dictionary::safe_scale(agent.comm(), own)}, samples(agent.device(), 0) {
  const Communicator& comm = agent.comm();
  const BlasThreads blas(agent.options().threads);
  const Stopwatch clock;
  if (whitens) {
    std::unique_ptr<Backend> exact;
    comm.together([&] { exact = make_backend("cpu", Precision::f64, 1); });
    dictionary::GossipSum sum(comm, agent.gossip(), *exact);
    coordinates = dictionary::whiten(comm, sum, own, coordinates.scale, agent.options().seed);
    bytes_sent = comm.mean(static_cast<double>(sum.bytes_sent()));
  }
  n = whitens ? coordinates.forth.cols() : static_cast<Eigen::Index>(own.shape.size());
  comm.together(
      [&] { samples = dictionary::transform(std::move(own), coordinates, agent.device()); });
  if (whitens) {
    seconds = comm.max(clock.seconds());
  } else {
    white = dictionary::looks_white(comm, samples, n);
    deviation = std::sqrt(comm.sum(std::pow(norm(samples), 2)) /
                          comm.sum(static_cast<double>(samples.size())));
  }
}

}  // namespace dunlin
