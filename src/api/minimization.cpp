#include <dunlin/api/minimization.hpp>

#include "api/checks.hpp"
#include "api/method_choice.hpp"
#include "api/option_tables.hpp"
#include "api/own_loop.hpp"
#include "api/watched_objective.hpp"
#include "gossip/consensus.hpp"
#include "solver/checkpoints.hpp"
#include "solver/schedule.hpp"
#include "solver/solver.hpp"

namespace dunlin {
namespace {

void settle_minimize_options(MinimizeOptions& options) {
  constexpr std::int64_t most_steps = 1'000'000'000'000;
  constexpr std::int64_t default_reports = 100;
  require_range("steps", options.steps, 1, most_steps);
  if (!options.step_size) refuse("--step-size is required: it depends on your objective's scale");
  require_step_size(*options.step_size);
  if (!options.report_every) options.report_every = ceil_div(options.steps, default_reports);
  require_range("report-every", *options.report_every, 1, most_steps);
}

class FiniteObjective final : public Objective {
 public:
  FiniteObjective(Objective& objective, int rank) : objective_(objective), rank_(rank) {}

  double subgradient(const Vector& x, Step k, Vector& g) override {
    return finite_subgradient(objective_, x, k, g, rank_);
  }

 private:
  Objective& objective_;
  int rank_;
};

class Minimization final : public Iteration {
 public:
  Minimization(Agent& agent, Buffer x, Objective& objective, MinimizeOptions& options)
      : comm_(agent.comm()),
        x_(agreed_view(agent, x)),
        gossip_(agent.gossip(), options.gossip),
        pace_{options.steps, *options.report_every},
        schedule_(options.schedule, *options.step_size, options.steps, /*steps_per_epoch=*/1),
        finite_(objective, comm_.rank()),
        objective_(finite_, comm_.rank(), std::min(pace_.report_every, most_values)),
        identity_(identity_of(agent, {}, {})) {
    comm_.together(
        [&] { method_ = method_of(options)({x_, objective_, gossip_}, *options.step_size); });
    if (!options.own_method) require_common_start(comm_, x_, options.method);
    add_line(identity_, "parameters", x_.size());
    add_line(identity_, "bytes-each", element_size(x.precision));
    for (const std::string& fact : facts_of(minimize_options(options)))
      identity_.push_back(lower_case(fact));
  }

  Metrics run(const Observer& observer, const CheckpointOptions& checkpoints) {
    const Outcome outcome = solve(comm_, gossip_, *this, pace_, observer, checkpoints);
    measure_consensus(comm_, x_, x_);
    // The next call may have another objective, which nothing would tell from this one.
    if (!checkpoints.folder.empty()) remove_checkpoints(comm_, checkpoints.folder);
    return summary_of(outcome, x_.size(), comm_);
  }

 private:
  /// A report's objective is the mean of the values since the last one, but of no more than this.
  static constexpr std::int64_t most_values = 1024;

  State state() override {
    State all{{"x", &x_}};
    add_state(all, "method", method_->state());
    add_state(all, "objective", objective_.state());
    return all;
  }

  Identity identity() const override { return identity_; }

  void step(std::int64_t k) override {
    DeferredError error;
    error.attempt([&] { step_in_place(*method_, gossip_, x_, schedule_(k)); });
    if (k == 0) objective_.share_start(comm_);
    objective_.after_step();
    error.rethrow();
  }

  void inspect(std::int64_t k) override { objective_.inspect(x_, k); }

  Metrics report(const Milestone& milestone) override {
    Vector no_mean(x_.device(), 0);
    return {{"step", milestone.steps},
            {"seconds", milestone.seconds},
            {"step_size", schedule_(milestone.steps - 1).size},
            {"objective", comm_.mean(objective_.epoch_mean(milestone.steps))},
            {"consensus_error", measure_consensus(comm_, x_, no_mean)},
            {"bytes_sent", std::int64_t{std::llround(milestone.bytes_sent)}}};
  }

  const Communicator& comm_;
  Vector x_;
  Gossip gossip_;
  Pace pace_;
  StepSchedule schedule_;
  FiniteObjective finite_;
  WatchedObjective objective_;
  Identity identity_;
  std::unique_ptr<Method> method_;
};

}  // namespace

Metrics minimize(Agent& agent, Buffer x, Objective& objective, MinimizeOptions options,
                 const Observer& observer, const CheckpointOptions& checkpoints) {
  require_same(agent.comm(), minimize_options(options), {{"own method", bool(options.own_method)}});
  settle_minimize_options(options);
  return Minimization(agent, x, objective, options).run(observer, checkpoints);
}

}  // namespace dunlin
