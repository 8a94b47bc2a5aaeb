// Times a round of gossip with its update beside MPI_Allreduce, and long runs of random rounds.

#include <dunlin/dunlin.hpp>

#include "base/resources.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace dunlin {
namespace {

double median(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  return values[values.size() / 2];
}

void beside_all_reduce(std::size_t size) {
  Agent agent(MPI_COMM_WORLD, {.threads = 1});
  const Communicator& comm = agent.comm();
  Vector x(agent.device(), size);
  Vector g = zeros_like(x);
  g.write(std::vector<double>(size, 1));
  Channel channel(agent.gossip(), x);
  const auto time = [&](const auto& work) {
    comm.sum(0);
    const Stopwatch clock;
    work();
    return comm.max(clock.seconds());
  };
  std::vector<double> ours;
  std::vector<double> theirs;
  for (int turn = 0; turn < 21; ++turn) {
    ours.push_back(time([&] { x = channel.mix(x, turn) - 0.1 * g; }));
    theirs.push_back(time([&] {
      MPI_Allreduce(MPI_IN_PLACE, x.data(), static_cast<int>(size), MPI_FLOAT, MPI_SUM,
                    MPI_COMM_WORLD);
    }));
  }
  if (!comm.is_root()) return;
  fmt::print("{} floats: gossip and update {:.3g} ms, MPI_Allreduce {:.3g} ms, share {:.2f}\n",
             size, 1e3 * median(ours), 1e3 * median(theirs), median(ours) / median(theirs));
}

void random_rounds() {
  constexpr int tenth = 10'000;
  Agent agent(MPI_COMM_WORLD,
              {.topology = "erdos-renyi:0.5", .directed = true, .time_varying = true});
  Vector x(agent.device(), 1000);
  Channel channel(agent.gossip(), x, Stochastic::columns);
  for (int first = 0; first < 10 * tenth; first += tenth) {
    const Stopwatch clock;
    for (int round = first; round < first + tenth; ++round) x = channel.mix(x, round);
    if (!agent.comm().is_root() || (first > 0 && first < 9 * tenth)) continue;
    fmt::print("random rounds {} to {}: {:.3g} us each, {} kB resident\n", first, first + tenth,
               1e6 * clock.seconds() / tenth, peak_memory_bytes() / 1000);
  }
}

}  // namespace
}  // namespace dunlin

int main(int argc, char** argv) {
  int provided = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  dunlin::random_rounds();
  for (const std::size_t size : {1000, 269'322, 23'500'000}) dunlin::beside_all_reduce(size);
  MPI_Finalize();
}
