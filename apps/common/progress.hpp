#pragma once

#include <dunlin/base/metrics.hpp>

#include "base/resources.hpp"

#include <string>

namespace dunlin::app {

/// A line for each report, and on a terminal a bar below them with the time left.
class Progress {
 public:
  /// auto, bar, lines or none.
  explicit Progress(const std::string& style);
  ~Progress();
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;

  /// A checkpoint that could not be used is reported in every style.
  void start(std::int64_t done, const std::vector<std::string>& faults);
  void step(std::int64_t done, std::int64_t total);
  void report(const Metrics& metrics);
  void finish(const Metrics& summary, const std::string& folder);
  void say(const std::string& line);

  /// To the standard error, in every style.
  void warn(const std::string& line);

 private:
  enum class Style { none, lines, bar };

  void erase_bar();

  Style style_;
  Stopwatch clock_;
  std::int64_t first_step_ = 1;
  double first_step_at_ = 0;
  double drawn_at_ = -1;
};

}  // namespace dunlin::app
