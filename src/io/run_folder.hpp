#pragma once

#include <dunlin/base/metrics.hpp>

#include "io/files.hpp"
#include "io/settings.hpp"

#include <cstdio>
#include <fstream>
#include <memory>
#include <set>

namespace dunlin {

/// The files of one run. One rank holds it, and a lock keeps other jobs out.
class RunFolder {
 public:
  /// Refuses a folder that holds another run, unless `overwrite`. Options in `free` do not change
  /// what a run computes, and so may differ. None of the `inputs` is ever replaced.
  RunFolder(Path folder, Config config, const std::set<std::string>& free, bool overwrite,
            const std::vector<Path>& inputs);

  /// Whether this very run has finished here before. Then nothing has been changed.
  bool finished() const { return finished_; }

  Path result_path() const { return folder_ / "result.h5"; }

  /// Appends a row to metrics.csv.
  void record(const Metrics& metrics);

  /// Writes summary.json, which marks the run as finished.
  void finish(const Metrics& summary);

 private:
  void lock();

  Path folder_;
  std::shared_ptr<std::FILE> lock_;
  std::ofstream metrics_;
  bool finished_ = false;
};

}  // namespace dunlin
