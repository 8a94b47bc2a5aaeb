#pragma once

#include <string_view>

namespace dunlin::app {

/// From now on SIGUSR1 asks the run to stop with a checkpoint, and so does a first SIGTERM.
void listen_for_stop_signals();

/// Once one rank has exited, a launcher may send the others SIGTERM, which must not hide their
/// status.
void ignore_stop_signals();

bool stop_was_signalled();

/// Seconds, from 90, 90s, 30m, 1.5h, 2d, or SLURM's M:S, H:M:S and D-H:M:S.
double parse_time_limit(std::string_view text);

}  // namespace dunlin::app
