#pragma once

#include "io/files.hpp"

#include <fstream>
#include <span>

namespace dunlin {

/// A CSV file with a row for each sample, which appears under its name only once it is whole.
class PredictionsFile {
 public:
  /// After `prediction` come the columns of `scores`, of which there may be none. With `files`,
  /// one for each row, the column `file` comes last.
  PredictionsFile(const Path& path, std::vector<std::string> label_names,
                  const std::vector<std::string>& scores, std::vector<Path> files = {});

  /// Each row is a label or value, and then its scores.
  void append(std::span<const double> rows);
  void commit();

 private:
  Draft draft_;
  std::ofstream file_;
  std::vector<std::string> label_names_;
  std::size_t width_;
  std::vector<Path> files_;
  std::size_t rows_ = 0;
};

/// The user's name for a label, or else the number.
std::string label_text(double label, std::span<const std::string> names);

}  // namespace dunlin
