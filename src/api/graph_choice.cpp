#include "api/graph_choice.hpp"

#include "base/fail.hpp"
#include "data/statistics.hpp"
#include "io/graph_file.hpp"

namespace dunlin {

std::string checksum_of(const MixingSchedule& schedule) {
  std::vector<double> numbers;
  for (int round = 0; round < std::max(schedule.topology().period, 1); ++round) {
    for (const Neighbourhood& row : schedule.matrix(round)) {
      numbers.push_back(-1);
      numbers.append_range(row.sources);
      numbers.append_range(row.weights);
    }
  }
  return fmt::format("checksum {:08x}", checksum(numbers));
}

std::string GraphChoice::gap() const {
  if (nodes.empty()) return {};
  const std::vector<int> pair = schedule.topology().support.gap();
  if (pair.empty()) return {};
  return fmt::format("the graph is not connected: no path leads from node {} to node {}",
                     nodes[pair[0]], nodes[pair[1]]);
}

std::string graph_text(const AgentOptions& options) {
  std::error_code ignored;
  if (is_topology_name(options.topology) || !std::filesystem::exists(options.topology, ignored))
    return {};
  return read_graph_text(options.topology) + '\n';
}

GraphChoice choose_graph(const AgentOptions& options, std::string_view text,
                         std::optional<int> agents) {
  if (text.empty()) {
    if (!agents && is_topology_name(options.topology)) refuse("--agents is required; see --help");
    const Randomness randomness{options.seed, options.directed, options.time_varying};
    return {{make_topology(options.topology, agents.value_or(1), randomness), options.weights}};
  }
  if (options.time_varying)
    refuse("--time-varying is for erdos-renyi:P and regular:K, not for a file");
  const EdgeTable table = parse_graph(text, options.topology);
  GraphChoice choice{schedule_of(table, options.weights, options.directed), table.nodes};
  if (agents && *agents != choice.schedule.agents()) {
    const std::string gap = choice.gap();
    refuse("{} has {} nodes, and there are {} agents{}{}", options.topology, table.nodes.size(),
           *agents, gap.empty() ? "" : "; besides, ", gap);
  }
  choice.checksum = "a file with " + checksum_of(choice.schedule);
  return choice;
}

}  // namespace dunlin
