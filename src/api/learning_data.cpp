#include "api/learning_data.hpp"

#include "base/lapack.hpp"
#include "base/resources.hpp"
#include "dictionary/outliers.hpp"

namespace dunlin {

namespace {

dictionary::Coordinates agree_on_coordinates(Agent& agent, const Samples& own, bool whitens,
                                             double& bytes_sent) {
  const Communicator& comm = agent.comm();
  const double scale = dictionary::safe_scale(comm, own);
  if (!whitens) return {scale};
  Device* exact = nullptr;
  comm.together([&] { exact = &agent.host_device(Precision::f64); });
  dictionary::GossipSum sum(comm, agent.gossip(), *exact);
  dictionary::Coordinates white = dictionary::whiten(comm, sum, own, scale, agent.options().seed);
  bytes_sent += comm.mean(static_cast<double>(sum.bytes_sent()));
  return white;
}

}  // namespace

LearningData::LearningData(Agent& agent, Samples own, const LearnOptions& options)
    : samples(agent.device(), 0) {
  const Communicator& comm = agent.comm();
  const bool whitens = !options.plain && !options.orthogonal;
  const BlasThreads blas(agent.options().threads);
  const Stopwatch clock;
  coordinates = agree_on_coordinates(agent, own, whitens, bytes_sent);
  // A huge outlier hides the lesser ones until it is gone.
  constexpr int most_passes = 4;
  for (int pass = 0; pass < most_passes && !options.plain && !options.keep_outliers; ++pass) {
    dictionary::Outliers dropped = dictionary::drop_outliers(comm, own, coordinates);
    if (dropped.count == 0) break;
    outliers += dropped.count;
    const Eigen::Index before = coordinates.forth.cols();
    coordinates = agree_on_coordinates(agent, own, whitens, bytes_sent);
    const Eigen::Index lost = before - coordinates.forth.cols();
    if (lost <= 0) continue;
    const std::int64_t restored =
        dictionary::restore_rare_atoms(comm, own, std::move(dropped.own), coordinates, lost);
    if (restored == 0) continue;
    outliers -= restored;
    coordinates = agree_on_coordinates(agent, own, whitens, bytes_sent);
    break;
  }
  // Copying the samples to the device counts only where it whitens them.
  const double before_copy = options.plain ? 0 : clock.seconds();
  n = whitens ? coordinates.forth.cols() : static_cast<Eigen::Index>(own.shape.size());
  comm.together(
      [&] { samples = dictionary::transform(std::move(own), coordinates, agent.device()); });
  seconds = comm.max(whitens ? clock.seconds() : before_copy);
  if (whitens) return;
  white = !options.plain && dictionary::looks_white(comm, samples, n);
  double length = 0;
  comm.together([&] { length = norm(samples); });
  deviation = std::sqrt(comm.sum(length * length) / comm.sum(static_cast<double>(samples.size())));
}

}  // namespace dunlin
