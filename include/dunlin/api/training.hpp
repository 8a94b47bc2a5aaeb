#pragma once

#include <dunlin/base/export.h>
#include <dunlin/api/agent.hpp>
#include <dunlin/base/observer.hpp>
#include <dunlin/data/samples.hpp>
#include <dunlin/data/scaling.hpp>
#include <dunlin/methods/method.hpp>
#include <dunlin/nn/network.hpp>
#include <dunlin/objective/coding.hpp>
#include <dunlin/objective/loss.hpp>

#include <limits>
#include <optional>

namespace dunlin {

/// As the options of `dunlin-dsgd train`. All agents must pass the same.
struct TrainOptions {
  static constexpr std::size_t full_batch = std::numeric_limits<std::size_t>::max();

  std::string model = "mlp";
  std::vector<std::size_t> hidden = {256, 256};
  std::string loss = "cross-entropy";
  double l1 = 0;
  double weight_decay = 0;
  std::string method = "dsgd";
  double momentum = 0.9;
  std::optional<double> epochs = {};
  std::optional<std::int64_t> steps = {};
  std::size_t batch = 128;
  std::optional<double> step_size = {};
  std::string schedule = "step";
  std::string init = "uniform";
  bool standardize = true;
  bool augment = false;
  GossipOptions gossip = {};

  // Your own parts, which take the place of those named above.
  std::function<nn::Network(std::size_t outputs)> own_network = {};
  std::optional<Loss> own_loss = {};
  MethodFactory own_method = {};

  std::string precondition = "auto";
  std::optional<std::int64_t> report_every =
      {};  ///< in steps; by default, every epoch or every few
};

/// Sets what the paper's experiment fixes. Its step size depends on the method.
DUNLIN_API TrainOptions with_paper_protocol(TrainOptions options);

struct TrainResult {
  Metrics summary;
  std::vector<double> parameters;      ///< of the agents' mean model
  std::vector<double> own_parameters;  ///< this agent's iterate
  std::vector<double> statistics;      ///< each batch norm's running means, then its variances
  Scaling scaling;
  Coding coding;
  std::vector<std::string> label_names = {};
  Shape shape = {};  ///< of a sample
};

/// A training run. Making it checks everything and allocates; only `run` takes time.
class DUNLIN_API Training {
 public:
  /// Collective. Each agent passes its own samples. Given the result of an earlier run, this one
  /// starts at its model, and keeps its scaling and its classes.
  Training(Agent& agent, TrainOptions options, Samples data, std::optional<Samples> test = {},
           const TrainResult* start = nullptr);
  ~Training();
  Training(const Training&) = delete;
  Training& operator=(const Training&) = delete;

  /// With the length of the run and the step size filled in.
  const TrainOptions& options() const { return options_; }

  /// Collective, and only once.
  TrainResult run(const Observer& observer = {}, const CheckpointOptions& checkpoints = {}) &&;

 private:
  class DUNLIN_HIDDEN Run;

  TrainOptions options_;
  std::unique_ptr<Run> run_;
};

}  // namespace dunlin
