#pragma once

#include <dunlin/base/metrics.hpp>

#include "io/files.hpp"

#include <fstream>
#include <functional>

namespace dunlin {

/// metrics.csv, which grows as the run goes.
class MetricsFile {
 public:
  /// Keeps the rows up to step `done`, and drops those that a resumed run will write again.
  MetricsFile(Path path, std::int64_t done);

  /// A file that an earlier release began keeps its own columns.
  void append(const Metrics& row);

  /// Returns when the rows so far would survive a loss of power.
  void sync() const;

 private:
  Path path_;
  std::vector<std::string> names_;
  std::ofstream file_;
};

struct MetricsTable {
  std::vector<std::string> names;
  std::vector<std::vector<double>> rows;  ///< NaN for a cell that is no number
};

/// The whole rows whose index is `wanted`, and the last one. A job may be writing the file, or not
/// have made it yet.
MetricsTable read_metrics(const Path& path, const std::function<bool(std::size_t)>& wanted);

}  // namespace dunlin
