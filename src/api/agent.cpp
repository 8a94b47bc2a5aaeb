#include <dunlin/api/agent.hpp>

#include "api/graph_choice.hpp"
#include "backends/backend.hpp"
#include "base/fail.hpp"
#include "comm/cores.hpp"

namespace dunlin {

Agent::Agent(MPI_Comm comm, AgentOptions options) : options_(std::move(options)), comm_(comm) {
  const int cores = own_cores(comm_);
  if (options_.threads == 0) options_.threads = cores;
  std::string text;
  comm_.together([&] {
    if (comm_.is_root()) text = graph_text(options_);
  });
  text = comm_.broadcast(std::move(text));
  std::optional<GraphChoice> graph;
  comm_.together([&] {
    require_range("threads", options_.threads, 1, 1024);
    graph = choose_graph(options_, text, comm_.size());
    if (!graph->gap().empty()) refuse("{}: {}", options_.topology, graph->gap());
    backend_ = make_backend(options_.device, parse_precision(options_.precision), options_.threads);
  });
  options_.weights = graph->schedule.rule();
  graph_checksum_ = graph->checksum;
  gossip_ = std::make_unique<Gossip>(comm_, std::move(graph->schedule));
}

Agent::~Agent() = default;

Device& Agent::device() { return *backend_; }

}  // namespace dunlin
