#include <dunlin/api/prediction.hpp>

#include "api/option_tables.hpp"
#include "api/result_files.hpp"
#include "api/sparse_data.hpp"
#include "api/train_options.hpp"
#include "base/fail.hpp"
#include "data/sparse.hpp"
#include "data/statistics.hpp"
#include "io/run_folder.hpp"
#include "objective/evaluation.hpp"

namespace dunlin {

SavedRun load_run(const std::string& folder) {
  const Path result = finished_result(folder);
  SavedRun run{{}, read_model(result), {}};
  const Path path = config_path(result.parent_path());
  const Config config = parse_toml(read_file(path), path.string());
  const auto setting = [&](const Settings& settings, const std::string& name) {
    if (!settings.contains(name)) refuse("{} does not say the run's {}", path.string(), name);
    return settings.at(name);
  };
  Settings model;
  for (const char* name : {"model", "hidden", "loss"}) model[name] = setting(config.options, name);
  dunlin::apply(train_options(run.options), model, path.string());
  run.precision = to_text(setting(config.options, "precision"));
  run.result.shape = described_shape(to_text(setting(config.run, "training-data")),
                                     run.result.scaling.mean.size());
  return run;
}

struct Predictor::Parts {
  Agent& agent;
  nn::Plan plan;
  bool takes_sparse;
  Shape shape;
  Scaling scaling;
  Coding coding;
  Vector x{agent.device(), plan.parameters};
  Vector statistics{agent.device(), plan.statistics};
  std::unique_ptr<Model> dense_model = {};
  std::unique_ptr<Model> sparse_model = {};

  Model& model_for(const Inputs& inputs) {
    std::unique_ptr<Model>& model = inputs.samples.sparse ? sparse_model : dense_model;
    // With batch norm a model holds its whole batch, and room for the gradients.
    if (!model) model = make_model(agent, plan, inputs, plan.statistics > 0 ? 32 : 256);
    return *model;
  }

  void adapt(Samples& samples) const {
    check_pattern(samples);
    fit_features(samples, shape);
    const bool flattened = samples.shape.pixels() == 1 && samples.shape.size() == shape.size();
    if (samples.shape != shape && !flattened) {
      refuse("{} has samples of size {}, but the model takes samples of size {}", samples.name,
             to_string(samples.shape), to_string(shape));
    }
    if (samples.sparse && (!takes_sparse || shape.pixels() > 1)) make_dense(samples);
    samples.shape = shape;
    const auto not_finite = [](const auto& values) { return first_not_finite(std::span(values)); };
    if (std::visit(not_finite, samples.values)) refuse("{} has a NaN or an infinity", samples.name);
  }
};

Predictor::Predictor(Agent& agent, const TrainOptions& options, const TrainResult& result) {
  const nn::Plan plan = plan_of(options, result.shape, result.coding);
  if (plan.parameters != result.parameters.size() || plan.statistics != result.statistics.size() ||
      result.scaling.mean.size() != result.shape.channels ||
      result.scaling.deviation.size() != result.shape.channels) {
    refuse("the result, of {} parameters, is not that of the model {} for samples of size {}",
           result.parameters.size(), options.model, to_string(result.shape));
  }
  parts_ = std::make_unique<Parts>(Parts{agent, plan, takes_sparse(agent, options), result.shape,
                                         result.scaling, result.coding});
  parts_->x.write(result.parameters);
  parts_->statistics.write(result.statistics);
}

Predictor::~Predictor() = default;

Predictions Predictor::operator()(Samples samples) {
  parts_->adapt(samples);
  const Inputs inputs(samples, parts_->scaling);
  Predictions predictions;
  predictions.values = predict(parts_->model_for(inputs), parts_->x, parts_->statistics, inputs,
                               parts_->coding, &predictions.outputs);
  return predictions;
}

}  // namespace dunlin
