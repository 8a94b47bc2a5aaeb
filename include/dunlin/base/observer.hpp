#pragma once

#include <dunlin/base/metrics.hpp>

#include <functional>

namespace dunlin {

/// How a solver and its caller talk while it runs. Any function may be empty, and none may
/// communicate.
struct Observer {
  /// After every step. `total` is an upper bound if the run stops when it converges.
  std::function<void(std::int64_t done, std::int64_t total)> on_step = {};
  /// After every epoch or iteration, with the same figures on all ranks.
  std::function<void(const Metrics&)> on_report = {};
  /// Before the first step. `done` steps come from a checkpoint, and `faults` says what was wrong
  /// with each later one.
  std::function<void(std::int64_t done, const std::vector<std::string>& faults)> on_start = {};
  /// Before each checkpoint: the time to put your own records on the disk.
  std::function<void()> on_checkpoint = {};
  /// Asked several times a second. Once it is true on any rank, all write a checkpoint at one step
  /// and throw Status::stopped.
  std::function<bool()> should_stop = {};
};

/// Where a run keeps its checkpoints. It resumes from the last whole one there.
struct CheckpointOptions {
  std::string folder;                      ///< empty for none
  std::optional<std::int64_t> every = {};  ///< in steps; by default, every few minutes
};

}  // namespace dunlin
