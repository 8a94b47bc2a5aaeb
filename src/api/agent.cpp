#include <dunlin/api/agent.hpp>

#include "api/graph_choice.hpp"
#include "api/option_tables.hpp"
#include "api/own_graph.hpp"
#include "backends/backend.hpp"
#include "base/fail.hpp"
#include "comm/cores.hpp"

namespace dunlin {
namespace {

void require_same_agents(const Communicator& comm, AgentOptions& options) {
  Options shared = joined({graph_options(options), device_options(options)});
  std::erase_if(shared, [](const Option& o) { return o.name == "device" || o.name == "threads"; });
  require_same(comm, shared,
               {{"list of neighbours", options.neighbours.has_value()},
                {"own topology", bool(options.own_topology)}});
}

GraphChoice named_graph(const Communicator& comm, const AgentOptions& options) {
  std::string text;
  comm.on_root([&] { text = graph_text(options); });
  text = comm.broadcast(std::move(text));
  std::optional<GraphChoice> graph;
  comm.together([&] {
    graph = choose_graph(options, text, comm.size());
    if (const std::string gap = graph->gap(); !gap.empty()) refuse("{}: {}", options.topology, gap);
  });
  return *std::move(graph);
}

}  // namespace

Agent::Agent(MPI_Comm comm, AgentOptions options) : options_(std::move(options)), comm_(comm) {
  require_same_agents(comm_, options_);
  const int cores = own_cores(comm_);
  if (options_.threads == 0) options_.threads = cores;
  const GpuOptions gpu{.node_rank = comm_.on_this_node().rank()};
  const bool own = options_.neighbours || options_.own_topology;
  GraphChoice graph = (own ? own_graph : named_graph)(comm_, options_);
  comm_.together([&] {
    require_range("threads", options_.threads, 1, 1024);
    backend_ =
        make_backend(options_.device, parse_precision(options_.precision), options_.threads, gpu);
  });
  options_.weights = graph.schedule.rule();
  graph_checksum_ = graph.checksum;
  gossip_ = std::make_unique<Gossip>(comm_, std::move(graph.schedule));
}

Agent::~Agent() = default;

Device& Agent::device() { return *backend_; }

Device& Agent::host_device(Precision precision) {
  if (backend_->on_host() && backend_->precision() == precision) return *backend_;
  auto& backend = host_backends_.at(static_cast<std::size_t>(precision));
  if (!backend) backend = make_backend("cpu", precision, options_.threads);
  return *backend;
}

}  // namespace dunlin
