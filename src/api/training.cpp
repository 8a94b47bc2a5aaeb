#include <dunlin/api/training.hpp>

#include "api/checks.hpp"
#include "api/method_choice.hpp"
#include "api/option_tables.hpp"
#include "api/sparse_data.hpp"
#include "api/train_options.hpp"
#include "api/training_data.hpp"
#include "api/tuning.hpp"
#include "api/watched_objective.hpp"
#include "backends/backend.hpp"
#include "base/choice.hpp"
#include "gossip/consensus.hpp"
#include "nn/executor.hpp"
#include "objective/empirical_risk.hpp"
#include "objective/evaluation.hpp"
#include "solver/preconditioner.hpp"
#include "solver/schedule.hpp"
#include "solver/solver.hpp"

namespace dunlin {
namespace {

/// Everything that an agent steps. Making it does not communicate.
struct Parts {
  Parts(Agent& agent, Gossip& gossip, const TrainOptions& options, const TrainingData& data,
        const nn::Plan& plan, const EmpiricalRisk::Terms& terms, std::optional<Geometry> geometry,
        std::int64_t steps_per_epoch)
      : model(make_model(agent, plan, data.inputs, std::min(options.batch, data.samples.size()))),
        risk(*model, data.inputs, data.coding,
             {data.samples.size(), options.batch, agent.options().seed, agent.comm().rank()},
             terms),
        preconditioner(geometry ? std::make_unique<Preconditioner>(
                                      risk, plan, data.inputs, *std::move(geometry), agent.device())
                                : nullptr),
        objective(preconditioner ? static_cast<Objective&>(*preconditioner) : risk,
                  agent.comm().rank(), steps_per_epoch),
        x(agent.device(), plan.parameters),
        method(method_of(options)({x, objective, gossip}, *options.step_size)),
        mean_x(agent.device(), data.test ? x.size() : 0) {}

  void start_at(const TrainResult& start) {
    if (start.parameters.size() != x.size() || start.statistics.size() != mean_statistics.size()) {
      refuse(
          "the run to start from has {} parameters, and this one {}; give the same --model, "
          "--hidden and --loss",
          start.parameters.size(), x.size());
    }
    if (preconditioner) {
      preconditioner->start_at(start.parameters);
    } else {
      x.write(start.parameters);
    }
    model->statistics().write(start.statistics);
  }

  /// The model's own, for which the iterate stands.
  const Vector& parameters() { return preconditioner ? preconditioner->parameters(x) : x; }

  State state() {
    State all{{"x", &x}, {"batch_norm_statistics", &model->statistics()}};
    add_state(all, "method", method->state());
    add_state(all, "loss", objective.state());
    return all;
  }

  std::unique_ptr<Model> model;
  EmpiricalRisk risk;
  std::unique_ptr<Preconditioner> preconditioner;
  WatchedObjective objective;
  Vector x;
  std::unique_ptr<Method> method;
  Vector mean_x;  ///< for testing
  Vector mean_statistics = zeros_like(model->statistics());
};

}  // namespace

class Training::Run final : public Iteration {
 public:
  Run(Agent& agent, TrainOptions& options, const Loss& loss, Samples samples,
      std::optional<Samples> test, const TrainResult* start)
      : agent_(agent),
        loss_(loss),
        gossip_(agent.gossip(), options.gossip),
        data_(agent, options, loss.task, std::move(samples), std::move(test), start),
        epoch_(data_.steps_per_epoch(options.batch)) {
    options.gossip = gossip_.options();
    nn::Plan plan;
    comm().together([&] { plan = plan_of(options, data_.samples.shape, data_.coding); });
    comm().require_same({fmt::format("a model of {} parameters", plan.parameters)});
    Tuning tuning = tune(agent, options, loss, data_, plan);
    steps_ = tuning.steps;
    report_every_ = tuning.report_every;
    schedule_.emplace(options.schedule, *options.step_size, steps_, epoch_);
    if (loss.task == Loss::Task::regression) last_ceiling_ *= 1 + data_.mean_squared_target(comm());
    const bool draws = choose<bool>("init", options.init, {{"uniform", true}, {"zeros", false}});
    EmpiricalRisk::Terms terms{loss, {options.l1, options.weight_decay}, data_.weight()};
    if (options.augment) {
      terms.augment = std::bind_front(draw_augmentations, agent.options().seed, comm().rank());
    }
    comm().together([&] {
      parts_.emplace(agent, gossip_, options, data_, plan, terms, std::move(tuning.geometry),
                     epoch_);
    });
    require_node_memory(agent, 0);
    comm().together([&] {
      if (start != nullptr) parts_->start_at(*start);
      if (start == nullptr && draws) nn::initialize(plan, parts_->x, agent.options().seed);
      identity_ =
          identity_of(agent, data_.samples,
                      start != nullptr ? std::span(start->parameters) : std::span<const double>());
      add_identity(options, steps_, identity_);
    });
  }

  TrainResult run(const Observer& observer, const CheckpointOptions& checkpoints) {
    const Pace pace{steps_, report_every_};
    const Outcome outcome = solve(comm(), gossip_, *this, pace, observer, checkpoints);
    TrainResult result{.summary = summary_of(outcome, parts_->x.size(), comm()),
                       .parameters = {},
                       .own_parameters = {},
                       .statistics = {},
                       .scaling = data_.scaling,
                       .coding = data_.coding,
                       .label_names = data_.samples.label_names,
                       .shape = data_.samples.shape};
    comm().together([&] {
      result.statistics = parts_->mean_statistics.to_host();
      if (parts_->preconditioner) parts_->x = parts_->parameters();
    });
    // The arena goes before the copies in double come.
    const Vector x = std::move(parts_->x);
    parts_.reset();
    Vector mean_x(agent_.device(), 0);
    comm().together([&] { mean_x = zeros_like(x); });
    measure_consensus(comm(), x, mean_x);
    comm().together([&] {
      result.parameters = mean_x.to_host();
      result.own_parameters = x.to_host();
    });
    result.summary.push_back(peak_memory(comm()));
    return result;
  }

 private:
  const Communicator& comm() const { return agent_.comm(); }

  State state() override { return parts_->state(); }
  Identity identity() const override { return identity_; }

  void step(std::int64_t k) override {
    take_step(*parts_->method, gossip_, (*schedule_)(k));
    parts_->objective.after_step();
  }

  void inspect(std::int64_t k) override {
    parts_->objective.inspect(parts_->x, k);
    if (k + 1 == steps_) parts_->objective.inspect_end(k, last_ceiling_ * comm().size());
  }

  Metrics report(const Milestone& milestone) override {
    const std::int64_t done = milestone.steps;
    const Vector* parameters = nullptr;
    comm().together([&] { parameters = &parts_->parameters(); });
    const double consensus_error = measure_consensus(comm(), *parameters, parts_->mean_x);
    measure_consensus(comm(), parts_->model->statistics(), parts_->mean_statistics, data_.weight());
    Metrics row{{"epoch", static_cast<double>(done) / static_cast<double>(epoch_)},
                {"step", done},
                {"seconds", milestone.seconds},
                {"step_size", (*schedule_)(done - 1).size},
                {"train_loss", comm().mean(parts_->objective.epoch_mean(done))}};
    if (data_.test) row.append_range(test(*data_.test));
    row.insert(row.end(), {{"consensus_error", consensus_error},
                           {"bytes_sent", std::int64_t{std::llround(milestone.bytes_sent)}}});
    return row;
  }

  Metrics test(const Samples& samples) {
    Score score(loss_);
    comm().together([&] {
      const std::vector<double> predictions =
          predict(*parts_->model, parts_->mean_x, parts_->mean_statistics, {samples, data_.scaling},
                  data_.coding);
      for (std::size_t i = 0; i < predictions.size(); ++i)
        score.add(predictions[i], samples.targets[i]);
    });
    return score.total(comm());
  }

  Agent& agent_;
  Loss loss_;
  Gossip gossip_;
  TrainingData data_;
  std::int64_t epoch_;  ///< in steps
  std::int64_t steps_ = 0;
  std::int64_t report_every_ = 0;
  double last_ceiling_ = 100;
  std::optional<StepSchedule> schedule_;
  std::optional<Parts> parts_;
  Identity identity_;
};

Training::Training(Agent& agent, TrainOptions options, Samples data, std::optional<Samples> test,
                   const TrainResult* start)
    : options_(std::move(options)) {
  require_same(agent.comm(), train_options(options_),
               {{"own network", bool(options_.own_network)},
                {"own loss", options_.own_loss.has_value()},
                {"own method", bool(options_.own_method)},
                {"test data", test.has_value()},
                {"start", start != nullptr}});
  check_options(options_);
  run_ = std::make_unique<Run>(agent, options_, loss_of(options_), std::move(data), std::move(test),
                               start);
}

Training::~Training() = default;

TrainResult Training::run(const Observer& observer, const CheckpointOptions& checkpoints) && {
  if (!run_) fail("a Training runs only once");
  return std::exchange(run_, nullptr)->run(observer, checkpoints);
}

}  // namespace dunlin
