#pragma once

#include "common/command_line.hpp"
#include "io/run_folder.hpp"

namespace dunlin::app {

/// Collective. Reads --config and then the command line. A preset ranks just below the source that
/// names it: `apply_preset` returns its name, or nothing, and `claim` records that. Returns the
/// options that the user chose, as against those that were filled in.
Settings gather_options(const Arguments& arguments, const Options& options,
                        const std::function<std::string()>& apply_preset, Claim& claim);

}  // namespace dunlin::app
