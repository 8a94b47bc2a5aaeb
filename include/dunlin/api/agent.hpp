#pragma once

#include <dunlin/base/export.h>
#include <dunlin/comm/communicator.hpp>
#include <dunlin/compute/device.hpp>
#include <dunlin/gossip/gossip.hpp>

#include <array>
#include <memory>
#include <string>

namespace dunlin {

class Backend;

/// As the command line's options of the same names. All ranks must pass the same, but for the
/// device, the threads and the neighbours.
struct AgentOptions {
  std::string topology = "ring";
  std::string weights = "auto";
  std::string precision = "f32";
  std::string device = "cpu";
  int threads = 0;  ///< 0 for the cores that this rank has to itself
  std::uint64_t seed = 0;
  bool directed = false;
  bool time_varying = false;

  // Your own graph, in either form, takes the place of `topology`.
  /// The ranks that this one sends to. Unless the graph is `directed`, they also send back.
  std::optional<std::vector<int>> neighbours = {};
  /// A rule for the whole graph, which may change from round to round.
  std::function<Topology(int agents)> own_topology = {};
};

/// One rank's place in the graph, and the device that it computes on. It must outlive whatever is
/// made from it.
class DUNLIN_API Agent {
 public:
  /// Collective over `comm`, which it duplicates.
  explicit Agent(MPI_Comm comm, AgentOptions options = {});
  ~Agent();
  Agent(const Agent&) = delete;
  Agent& operator=(const Agent&) = delete;

  /// With the rule for the weights and the number of threads filled in.
  const AgentOptions& options() const { return options_; }

  /// Tells graph files and your own graphs apart, and is empty for a graph with a name.
  const std::string& graph_checksum() const { return graph_checksum_; }

  const Communicator& comm() const { return comm_; }
  Gossip& gossip() { return *gossip_; }
  Device& device();
  Backend& backend() { return *backend_; }

  /// The device for floats (f32) or doubles (f64) in the host's memory, whatever the options say.
  Device& host_device(Precision precision);

 private:
  AgentOptions options_;
  Communicator comm_;
  std::string graph_checksum_;
  std::unique_ptr<Backend> backend_;
  std::array<std::unique_ptr<Backend>, 2> host_backends_;  ///< by precision, once asked for
  std::unique_ptr<Gossip> gossip_;
};

}  // namespace dunlin
