#include "solver/solver.hpp"

#include "base/fail.hpp"
#include "base/resources.hpp"
#include "solver/account.hpp"
#include "solver/checkpoints.hpp"
#include "solver/status_word.hpp"

#include <algorithm>

namespace dunlin {
namespace {

/// The default interval, which grows where a checkpoint would take more than this share of it.
constexpr double seconds_between_checkpoints = 120;
constexpr double most_share_for_checkpoints = 0.005;

class Loop {
 public:
  Loop(const Communicator& comm, Gossip& gossip, Iteration& iteration, Pace pace,
       const Observer& observer, const CheckpointOptions& options)
      : comm_(comm),
        gossip_(gossip),
        iteration_(iteration),
        pace_(pace),
        observer_(observer),
        every_(options.every) {
    comm.require_same(
        {options.folder.empty() ? "no checkpoints" : "a folder for checkpoints",
         every_ ? fmt::format("--checkpoint-every {}", *every_) : "no --checkpoint-every"});
    check_checkpoint_options(options);
    if (!options.folder.empty()) checkpoints_.emplace(comm, options.folder, iteration.identity());
  }

  Outcome run() {
    resume();
    for (std::int64_t next_word = done() + 1; !over();) {
      const double seconds = step();
      const bool reports = done() % pace_.report_every == 0 || over();
      const bool saves = checkpoints_ && every_ && done() % *every_ == 0;
      if (reports || done() % steps_between_inspections == 0) inspect();
      if (!reports && !saves && done() < next_word) continue;

      Standing standing = status_.exchange(own_standing(seconds));
      if (reports || saves || standing.interrupts()) standing = status_.settle();
      next_word = done() + standing.interval;
      if (standing.failed) failure_.throw_on_all(comm_);
      if (reports) report();
      if (reports && !standing.moving) outcome_.converged = !iteration_.next_stage();
      if (over()) break;
      if (saves || standing.saves || standing.stops) save();
      if (standing.stops) stop();
    }
    outcome_.step_seconds = comm_.max(times_.median_after_first());
    outcome_.account = account_.summary(comm_);
    return outcome_;
  }

 private:
  std::int64_t done() const { return outcome_.steps; }
  bool over() const { return done() == pace_.steps || outcome_.converged; }

  State state() {
    State all = iteration_.state();

    add_state(all, "gossip", gossip_.state());
    add_state(all, "account", account_.state());
    return all;
  }

  template <class Work>
  void watch(const Work& work) {
    failure_.watch(done(), work);
  }

  void resume() {
    const Stopwatch clock;
    std::vector<std::string> faults;
    if (checkpoints_) outcome_.steps = checkpoints_->restore(state(), faults);
    account_.checkpoint_seconds += clock.seconds();
    comm_.together([&] {
      if (observer_.on_start) observer_.on_start(done(), faults);
    });
  }

  double step() {
    const Traffic before = gossip_.traffic();
    const Stopwatch clock;
    const std::int64_t k = outcome_.steps++;
    watch([&] { iteration_.step(k); });
    const double seconds = clock.seconds();
    times_.add(seconds);
    account_.step_seconds += seconds;
    account_.wait_seconds += gossip_.traffic().wait_seconds - before.wait_seconds;
    account_.bytes_sent += static_cast<double>(gossip_.traffic().bytes_sent - before.bytes_sent);
    if (observer_.on_step) watch([&] { observer_.on_step(done(), pace_.steps); });
    return seconds;
  }

  void inspect() {
    failure_.inspect(done(), [&] { iteration_.inspect(done() - 1); });
  }

  Standing own_standing(double step_seconds) {
    if (observer_.should_stop && !stops_) watch([&] { stops_ = observer_.should_stop(); });
    return {.failed = failure_.happened(),
            .stops = stops_,
            .saves = checkpoints_ && !every_ && since_checkpoint_.seconds() > checkpoint_interval_,
            .moving = !iteration_.converged(),
            .interval = steps_between_words(step_seconds)};
  }

  void report() {
    const Stopwatch scoring;
    outcome_.last_report = iteration_.report(
        {done(), comm_.max(account_.step_seconds), comm_.mean(account_.bytes_sent)});
    account_.scoring_seconds += scoring.seconds();
    const Stopwatch observing;
    comm_.together([&] {
      if (observer_.on_report) observer_.on_report(outcome_.last_report);
    });
    account_.observer_seconds += observing.seconds();
  }

  void save() {
    if (!checkpoints_) return;
    const Stopwatch clock;
    comm_.together([&] {
      iteration_.inspect(done() - 1);
      if (observer_.on_checkpoint) observer_.on_checkpoint();
    });
    checkpoints_->save(done(), state());
    account_.checkpoint_seconds += clock.seconds();
    checkpoint_interval_ =
        std::max(seconds_between_checkpoints, clock.seconds() / most_share_for_checkpoints);
    since_checkpoint_ = {};
  }

  [[noreturn]] void stop() const {
    throw Error(Status::stopped, fmt::format("stopped after step {}{}", done(),
                                             checkpoints_ ? ", with a checkpoint" : ""));
  }

  const Communicator& comm_;
  Gossip& gossip_;
  Iteration& iteration_;
  Pace pace_;
  const Observer& observer_;
  std::optional<std::int64_t> every_;
  std::optional<Checkpoints> checkpoints_;
  Stopwatch since_checkpoint_;
  double checkpoint_interval_ = seconds_between_checkpoints;
  StatusWord status_{comm_};
  StepTimes times_{pace_.steps};
  Account account_;
  Outcome outcome_;
  FirstFailure failure_;
  bool stops_ = false;
};

}  // namespace

Metrics summary_of(const Outcome& outcome, std::size_t parameters, const Communicator& comm) {
  Metrics summary{{"steps", outcome.steps},
                  {"parameters", static_cast<std::int64_t>(parameters)},
                  {"agents", std::int64_t{comm.size()}},
                  {"step_seconds", outcome.step_seconds}};
  for (const Metric& metric : outcome.last_report) {
    if (!metric.name.starts_with("step")) summary.push_back(metric);
  }
  summary.append_range(outcome.account);
  return summary;
}

Outcome solve(const Communicator& comm, Gossip& gossip, Iteration& iteration, Pace pace,
              const Observer& observer, const CheckpointOptions& checkpoints) {
  return Loop(comm, gossip, iteration, pace, observer, checkpoints).run();
}

}  // namespace dunlin
