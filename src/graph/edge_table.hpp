#pragma once

#include <dunlin/graph/mixing.hpp>

namespace dunlin {

/// What a graph file says. Nodes are numbered as the ranks that they become.
struct EdgeTable {
  struct Entry {
    int row = 0;
    int column = 0;
    double value = 1;
    std::size_t line = 0;
  };

  std::string file;  ///< for messages
  std::vector<std::string> nodes = {};
  std::vector<Entry> entries = {};
  bool is_matrix = false;  ///< so an entry that is missing is 0, and not its mirror image
  bool is_dense = false;
  bool has_values = false;
};

/// With the weights of `rule`. For auto those are the file's if it looks like a mixing matrix. An
/// edge list is directed if the user says so, and a matrix also if its pattern is not symmetric.
MixingSchedule schedule_of(const EdgeTable& table, std::string_view rule, bool directed);

}  // namespace dunlin
