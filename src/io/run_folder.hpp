#pragma once

#include <dunlin/base/metrics.hpp>
#include <dunlin/data/samples.hpp>

#include "io/folder_lock.hpp"
#include "io/settings.hpp"

#include <set>

namespace dunlin {

inline Path config_path(const Path& run) { return run / "config.toml"; }
inline Path summary_path(const Path& run) { return run / "summary.json"; }
inline Path result_path(const Path& run) { return run / "result.h5"; }
inline Path metrics_path(const Path& run) { return run / "metrics.csv"; }
inline Path picture_path(const Path& run) { return run / "atoms.png"; }
inline Path divergence_path(const Path& run) { return run / "diverged.txt"; }
inline Path checkpoints_path(const Path& run) { return run / "checkpoints"; }

/// The result.h5 of a run's folder, which may also be named itself. It refuses a run without one.
Path finished_result(const Path& run);

/// The numbers and truth values of summary.json, or nothing for a run that has not finished.
std::optional<Metrics> read_summary(const Path& run);

/// How config.toml records a run's data: "samples of 28x28x1 with checksum 1a2b3c4d". The wording
/// is part of the format, since nothing else holds the sides of the images.
std::string describe_samples(Shape shape, std::uint32_t checksum);

/// The shape in such a description, with these channels. A table's has no sides.
Shape described_shape(const std::string& description, std::size_t channels);

/// A run's claim to a folder.
struct Claim {
  Config config;
  /// What an option was in the releases that did not have it...
  Settings defaults;
  /// ...unless it is a flag that they had in effect set. A run that began so goes on so.
  Settings former;
  /// Options that do not change what a run computes, and so may differ.
  std::set<std::string> free;
  bool overwrite = false;
  /// None of these is ever replaced.
  std::vector<Path> inputs;
};

/// The entries of config.toml that may differ within one run.
std::set<std::string> free_options();

/// The options that a run chose for itself.
Settings filled_in_options(const Config& config);

/// What the run in `folder` chose for the options that the claim leaves open, if it is otherwise
/// the claim's run and is not to be replaced. So a run goes on as it began, whatever the defaults
/// are now.
Settings earlier_choices(const Path& folder, Claim claim);

/// The folder of one run. One rank holds it, and a lock keeps other jobs out.
class RunFolder {
 public:
  enum class Holds { other_run, unfinished_run, finished_run };

  /// Refuses a folder that holds another run, unless the claim is to overwrite it. It changes none
  /// of the run's files.
  RunFolder(Path folder, Claim claim);

  /// An empty folder counts as another run's, and so does a finished one that is to be overwritten.
  Holds holds() const { return holds_; }

  /// Clears what has ended, and writes config.toml. Another run's checkpoints must be gone by then.
  void begin();

  /// Never fails, since the other ranks are leaving with the same message.
  void note_divergence(std::string_view message) const;

  /// Writes summary.json, which marks the run as finished.
  void finish(const Metrics& summary);

 private:
  Holds inspect() const;

  Path folder_;
  Claim claim_;
  Holds holds_;
  std::optional<FolderLock> lock_;
};

}  // namespace dunlin
