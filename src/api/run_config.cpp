#include "api/run_config.hpp"

#include "data/statistics.hpp"
#include "io/run_folder.hpp"

#include <fmt/format.h>

namespace dunlin {
namespace {

/// " name=value" for each setting that the run has filled in itself.
std::string filled_in(const Settings& given, const Settings& effective) {
  std::string text;
  for (const auto& [name, value] : effective) {
    if (!given.contains(name) || given.at(name) != value)
      text += fmt::format(" {}={}", name, to_text(value));
  }
  return text + ' ';
}

}  // namespace

std::string describe_data(const Communicator& comm, const Samples& samples) {
  const double own = checksum(samples);
  const std::vector<double> all = comm.concatenate({&own, 1});
  return describe_samples(samples.shape, checksum(all));
}

void describe_run(const std::string& solver, const Agent& agent, const Settings& given,
                  Config& config) {
  config.run["filled-in"] = filled_in(given, config.options);
  config.run.insert({{"solver", solver}, {"agents", std::int64_t{agent.comm().size()}}});
  if (agent.graph_checksum().empty()) return;
  config.run["graph"] = agent.graph_checksum();
  const AgentOptions& options = agent.options();
  config.options["topology"] = options.neighbours || options.own_topology
                                   ? "own"
                                   : std::filesystem::absolute(options.topology).string();
}

}  // namespace dunlin
