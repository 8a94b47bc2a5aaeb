#pragma once

#include <dunlin/api/prediction.hpp>
#include <dunlin/io/dataset.hpp>

#include "io/predictions_file.hpp"

namespace dunlin {

/// The names of a classifier's outputs: probability_LABEL, or score_LABEL under the hinge loss.
std::vector<std::string> score_names(const SavedRun& run);

/// Collective. The ranks take blocks of `source` in turn, and the root appends them to `out`, which
/// it alone has. `name` stands for the source in messages. Returns `samples`, and the score if
/// there are labels.
Metrics predict_files(Agent& agent, const SavedRun& run, const DataSource& source,
                      const std::string& name, bool with_scores, PredictionsFile* out);

}  // namespace dunlin
