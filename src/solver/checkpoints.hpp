#pragma once

#include <dunlin/base/observer.hpp>
#include <dunlin/comm/communicator.hpp>

#include "io/state_file.hpp"

namespace dunlin {

/// A folder with step-N/agent-I.h5. Each agent writes its own part, which appears only when whole,
/// and a checkpoint counts only when all its parts are there. All functions are collective.
class Checkpoints {
 public:
  Checkpoints(const Communicator& comm, Path folder, Identity identity);

  /// Reads the last whole checkpoint and returns its step, or 0 if there is none. The later ones
  /// are removed, and `faults` says what was wrong with them.
  std::int64_t restore(const State& state, std::vector<std::string>& faults);

  /// Writes a checkpoint, and then removes all others but the one before it.
  void save(std::int64_t step, const State& state);

 private:
  Path step_folder(std::int64_t step) const;
  Path own_part(std::int64_t step) const;

  /// Empty if all parts are whole.
  std::string fault_of(std::int64_t step) const;

  void remove_steps(const std::function<bool(std::int64_t)>& unwanted) const;

  const Communicator& comm_;
  Path folder_;
  Identity identity_;
  bool tidies_;  ///< one rank of each node does, since nodes may have disks of their own
  std::int64_t last_ = 0;
};

void check_checkpoint_options(const CheckpointOptions& options);

/// Collective. Removes the checkpoints in the folder, and then the folder if that was all.
void remove_checkpoints(const Communicator& comm, const Path& folder);

}  // namespace dunlin
