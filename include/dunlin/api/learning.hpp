#pragma once

#include <dunlin/base/export.h>
#include <dunlin/api/agent.hpp>
#include <dunlin/base/observer.hpp>
#include <dunlin/data/samples.hpp>

#include <optional>

namespace dunlin {

/// As the options of `dunlin-dmsp learn`. All agents must pass the same.
struct LearnOptions {
  std::string method = "dmsp";
  std::optional<std::int64_t> rounds = {};
  std::optional<std::int64_t> iterations = {};
  double tolerance = 1e-4;
  bool orthogonal = false;
  bool plain = false;
  bool chebyshev = false;
  std::optional<std::int64_t> refine = {};
  std::optional<std::int64_t> score = {};

  // For the baselines.
  std::optional<std::int64_t> nonzeros = {};
  std::optional<double> step_size = {};
  std::optional<double> penalty = {};

  bool keep_outliers = false;
};

DUNLIN_API std::vector<std::string> dictionary_method_names();

/// Dictionaries hold unit atoms, row after row, in the data's own coordinates.
struct LearnResult {
  Metrics summary;
  std::size_t atoms = 0;
  std::vector<double> dictionary;      ///< the agents' mean
  std::vector<double> own_dictionary;  ///< this agent's
  std::vector<double> offset = {};     ///< a sample is this, and a sum of few atoms
};

/// A run of dictionary learning. Making it checks everything and whitens; `run` iterates.
class DUNLIN_API Learning {
 public:
  /// Collective. Each agent passes its own samples. If the true atoms are given, row after row,
  /// every iteration is scored against them. Given the dictionary of an earlier run, this one
  /// starts there.
  Learning(Agent& agent, LearnOptions options, Samples data, const std::vector<double>& truth = {},
           const std::vector<double>& start = {});
  ~Learning();
  Learning(const Learning&) = delete;
  Learning& operator=(const Learning&) = delete;

  /// With the rounds and a baseline's settings filled in.
  const LearnOptions& options() const { return options_; }

  /// Collective, and only once.
  LearnResult run(const Observer& observer = {}, const CheckpointOptions& checkpoints = {}) &&;

 private:
  class DUNLIN_HIDDEN Run;

  LearnOptions options_;
  std::unique_ptr<Run> run_;
};

}  // namespace dunlin
