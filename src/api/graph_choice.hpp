#pragma once

#include <dunlin/api/agent.hpp>

#include <optional>

namespace dunlin {

/// The graph that a user's options name.
struct GraphChoice {
  MixingSchedule schedule;
  std::vector<std::string> nodes = {};  ///< a file's names for the ranks
  std::string checksum = {};            ///< of a file's W

  /// Empty if the graph is connected.
  std::string gap() const;
};

/// Of each W of a period, as "checksum 1a2b3c4d".
std::string checksum_of(const MixingSchedule& schedule);

/// The text of the file that --topology names, or nothing for a name.
std::string graph_text(const AgentOptions& options);

/// Only a file can do without the number of `agents`.
GraphChoice choose_graph(const AgentOptions& options, std::string_view text,
                         std::optional<int> agents);

}  // namespace dunlin
