#include <dunlin/api/agent.hpp>

#include "backends/backend.hpp"
#include "base/choice.hpp"
#include "comm/cores.hpp"

namespace dunlin {

Agent::Agent(MPI_Comm comm, AgentOptions options) : options_(std::move(options)), comm_(comm) {
  const int cores = own_cores(comm_);
  if (options_.threads == 0) options_.threads = cores;
  std::unique_ptr<MixingSchedule> schedule;
  comm_.together([&] {
    require_range("threads", options_.threads, 1, 1024);
    const auto weights =
        choose<decltype(&metropolis)>("weights", options_.weights, {{"metropolis", metropolis}});
    schedule = weights(make_topology(options_.topology, comm_.size(), options_.seed), comm_.rank());
    backend_ = make_backend(options_.device, parse_precision(options_.precision), options_.threads);
  });
  gossip_ = std::make_unique<Gossip>(comm_, std::move(schedule));
}

Agent::~Agent() = default;

Device& Agent::device() { return *backend_; }

}  // namespace dunlin
