#pragma once

#include <dunlin/compute/state.hpp>

#include "base/choice.hpp"
#include "io/files.hpp"

// One agent's part of a checkpoint: a sealed HDF5 file with a dataset for each entry of the state.

namespace dunlin {

/// What tells one run from another, in lines such as "method = dsgd".
using Identity = std::vector<std::string>;

template <class T>
void add_line(Identity& identity, std::string_view name, const T& value) {
  identity.push_back(lower_case(fmt::format("{} = {}", name, value)));
}

void write_state(const Path& path, const Identity& identity, const State& state);

/// Refuses a file of another run. A line that it lacks is of an option newer than the file.
void require_identity(const Path& path, const Identity& identity);

void read_state(const Path& path, const State& state);

}  // namespace dunlin
