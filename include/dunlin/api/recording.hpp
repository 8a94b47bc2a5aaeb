#pragma once

#include <dunlin/base/export.h>
#include <dunlin/api/training.hpp>

namespace dunlin {

/// All agents must pass the same.
struct RecordOptions {
  std::string out;          ///< the run's folder
  std::string method = {};  ///< its name in reports; by default `method`, or "own" for your own
  bool overwrite = false;   ///< replace another run, or a finished one
};

/// Collective. Trains from the beginning, and writes a run's folder as `dunlin-dsgd train` does, so
/// that `dunlin-report` shows it beside that command's runs. It writes no checkpoints.
DUNLIN_API TrainResult record_training(Agent& agent, const RecordOptions& record,
                                       TrainOptions options, Samples data,
                                       std::optional<Samples> test = {},
                                       const Observer& observer = {});

}  // namespace dunlin
