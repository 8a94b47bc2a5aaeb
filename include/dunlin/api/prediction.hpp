#pragma once

#include <dunlin/api/training.hpp>

namespace dunlin {

/// What a finished run of `dunlin-dsgd train` has left in its folder.
struct SavedRun {
  TrainOptions options;  ///< the model, its widths and the loss; the rest are defaults
  TrainResult result;    ///< without the summary and the agents' own parameters
  std::string precision;
};

DUNLIN_API SavedRun load_run(const std::string& folder);

struct Predictions {
  /// A value or label for each sample, as in the targets that the model was trained on.
  std::vector<double> values;
  /// The model's own outputs, sample after sample.
  std::vector<double> outputs;
};

/// A trained model, on an agent's device. Nothing here communicates.
class DUNLIN_API Predictor {
 public:
  /// `options` are those that gave the result.
  Predictor(Agent& agent, const TrainOptions& options, const TrainResult& result);
  ~Predictor();
  Predictor(const Predictor&) = delete;
  Predictor& operator=(const Predictor&) = delete;

  /// The samples are in the units of the training data, and need no targets. Images may come as
  /// rows, channels last.
  Predictions operator()(Samples samples);

 private:
  struct Parts;

  std::unique_ptr<Parts> parts_;
};

}  // namespace dunlin
