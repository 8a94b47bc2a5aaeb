#include <dunlin/api/learning.hpp>

#include "api/checks.hpp"
#include "api/learn_options.hpp"
#include "api/learning_data.hpp"
#include "api/option_tables.hpp"
#include "api/sparse_data.hpp"
#include "backends/backend.hpp"
#include "base/fail.hpp"
#include "base/lapack.hpp"
#include "dictionary/refinement.hpp"
#include "dictionary/scoring.hpp"
#include "solver/solver.hpp"

namespace dunlin {
namespace {

using dictionary::elements;
using dictionary::Matrix;

Matrix atoms_of(const std::vector<double>& values, std::size_t features) {
  if (values.size() % features != 0) refuse("a dictionary's atoms must have {} features", features);
  const auto columns = static_cast<Eigen::Index>(features);
  return Eigen::Map<const Matrix>(values.data(), std::ssize(values) / columns, columns);
}

std::vector<double> flattened(const Matrix& m) { return {m.data(), m.data() + m.size()}; }

void require_room(Agent& agent, const LearnOptions& options, Samples& samples) {
  constexpr std::size_t most_features = 8192;
  constexpr std::size_t matrices = 40;
  const std::size_t n = samples.shape.size();
  if (n > most_features) {
    refuse("{} has {} features, and the limit for a dictionary is {}", samples.name, n,
           most_features);
  }
  require_dense(agent.comm(), samples);
  const std::size_t held =
      std::visit([](const auto& all) { return sizeof all[0]; }, samples.values);
  const std::size_t growth = std::max(element_size(agent.device().precision()), held) - held +
                             host_copies(options) * sizeof(double);
  require_node_memory(
      agent, static_cast<double>(samples.size() * n * growth + matrices * n * n * sizeof(double)));
}

}  // namespace

/// The chosen method, and then refinement.
class Learning::Run final : public Iteration {
 public:
  Run(Agent& agent, LearnOptions& options, Samples samples, const std::vector<double>& truth,
      const std::vector<double>& start)
      : agent_(agent),
        options_(options),
        features_(samples.shape.size()),

        gossip_(agent.gossip(), settle_rounds(agent.gossip(), options)) {
    const double count = check_samples(comm(), samples, /*with_targets=*/false);
    require_room(agent, options, samples);
    comm().together([&] {
      reserve_blas_buffers(agent.options().threads);
      if (!truth.empty()) truth_.emplace(atoms_of(truth, features_));
      identity_ = identity_of(agent, samples, start);
      add_identity(options, identity_);
    });
    data_.emplace(agent, std::move(samples), options);
    const double mean_count = (count - static_cast<double>(data_->outliers)) / comm().size();
    const std::int64_t passes = thorough_passes(gossip_);
    comm().together([&] {
      const BlasThreads blas(agent.options().threads);
      passes_ = agent.backend().make_sample_passes(data_->n);
      place_.emplace(dictionary::Workplace{data_->samples, first_atoms(atoms_of(start, features_)),
                                           gossip_, *passes_, mean_count, data_->deviation,
                                           data_->white});
      method_ = make_learner(options, *place_, start.empty(), passes);
      if (!options.plain && options.refine != 0)
        refinement_.emplace(*place_, dictionary::Refinement::Options{options.orthogonal, passes});
    });
  }

  LearnResult run(const Observer& observer, const CheckpointOptions& checkpoints) {
    const Pace pace{method_limit() + (refinement_ ? refinement_limit() : 0)};
    const Outcome outcome = solve(comm(), gossip_, *this, pace, observer, checkpoints);
    const BlasThreads blas(1);
    const bool open_ended = refining() ? !options_.refine : !options_.iterations;
    if (open_ended) require_agreement(outcome.steps);
    LearnResult result{summary(outcome), static_cast<std::size_t>(mean_.rows()), {}, {}};
    dictionary::Row offset = refining() ? refinement_->offset() : dictionary::Row::Zero(data_->n);
    comm().sum(elements(offset));
    comm().together([&] {
      const bool orthogonal = options_.orthogonal || options_.plain || !refining();
      const bool projects = orthogonal && host_copies(options_) == 0;
      result.dictionary =
          flattened(data_->coordinates.atoms(projects ? dictionary::polar(mean_) : mean_));
      result.own_dictionary = flattened(data_->coordinates.atoms(learner().atoms()));
      result.offset = flattened(data_->coordinates.sample(offset / comm().size()));
    });
    result.summary.push_back(peak_memory(comm()));
    return result;
  }

 private:
  const Communicator& comm() const { return agent_.comm(); }
  bool refining() const { return method_steps_ > 0; }
  const dictionary::Learner& learner() const {
    if (refining()) return *refinement_;
    return *method_;
  }
  std::int64_t method_limit() const { return options_.iterations.value_or(most_iterations); }
  std::int64_t refinement_limit() const { return options_.refine.value_or(most_refinements); }
  std::int64_t refinement_steps() const {
    return refining() ? done_ - static_cast<std::int64_t>(method_steps_) : 0;
  }

  Matrix first_atoms(const Matrix& given) const {
    const Eigen::Index n = data_->n;
    Random random(agent_.options().seed, Stream::dictionary);
    if (given.size() == 0) return dictionary::polar(dictionary::gaussian(n, n, random));
    if (given.rows() != n)
      refuse("the run to start from has {} atoms, and these samples need {}", given.rows(), n);
    return dictionary::polar(data_->coordinates.inside(given));
  }

  void step(std::int64_t k) override {
    const BlasThreads blas(1);
    done_ = k + 1;
    refining() ? refinement_->step(k) : method_->step(k);
  }

  void inspect(std::int64_t k) override {
    if (learner().atoms().allFinite()) return;
    throw Error(
        Status::diverged,
        fmt::format("diverged at step {} on agent {}: its atoms are no longer finite{}", k + 1,
                    comm().rank(), options_.step_size ? "; try a smaller --step-size" : ""));
  }

  bool converged() const override {
    if (refining())
      return refinement_steps() == refinement_limit() ||
             (!options_.refine && refinement_->settled());
    return done_ == method_limit() ||
           (!options_.iterations && method_->change() <= options_.tolerance);
  }

  bool next_stage() override {
    if (refining()) return false;
    method_converged_ = comm().any(method_->change() > options_.tolerance) ? 0 : 1;
    if (!refinement_) return false;
    if (!options_.iterations) require_agreement(done_);
    const BlasThreads blas(1);
    refinement_->begin_at(method_->atoms());
    method_steps_ = static_cast<double>(done_);
    return true;
  }

  /// The farthest that any agent's atom lies from the agents' mean.
  double disagreement() const {
    return comm().max((learner().atoms() - mean_).rowwise().norm().maxCoeff());
  }

  void require_agreement(std::int64_t done) const {
    const double apart = disagreement();
    if (apart <= (options_.plain ? 0.3 : most_disagreement)) return;
    throw Error(Status::diverged,
                fmt::format("the agents do not agree: their atoms differ by {:.2f} after iteration "
                            "{}; try more --rounds",
                            apart, done));
  }

  Metrics report(const Milestone& milestone) override {
    const BlasThreads blas(1);
    const Matrix& own = learner().atoms();
    mean_ = own;
    comm().sum(elements(mean_));
    mean_ /= comm().size();
    Metrics row{
        {"iteration", milestone.steps},
        {"seconds", data_->seconds + milestone.seconds},
        {"bytes_sent", std::int64_t{std::llround(data_->bytes_sent + milestone.bytes_sent)}},
        {"consensus_error", std::sqrt(comm().mean((own - mean_).squaredNorm()))}};
    if (truth_) {
      dictionary::RecoveryErrors score;
      comm().together([&] { score = truth_->score(data_->coordinates.atoms(own)); });
      row.push_back({"recovery_error", comm().mean(score.recovery_error)});
      row.push_back({"atom_error", comm().max(score.atom_error)});
    }
    if (options_.score) {
      std::array<double, 2> sums{};
      comm().together([&] {
        sums = dictionary::approximation_sums(data_->samples, ceil_div(10'000, comm().size()), own,
                                              *options_.score);
      });
      comm().sum(sums);
      row.push_back({"approximation_error", std::sqrt(sums[0] / sums[1])});
    }
    return row;
  }

  Metrics summary(const Outcome& outcome) const {
    const std::int64_t sparse =
        refining() ? static_cast<std::int64_t>(comm().min(refinement_->sparse_atoms())) : 0;
    const bool refined = refining() && refinement_->settled();
    const bool settled = (method_converged_ > 0 || (refined && sparse == mean_.rows())) &&
                         (refined || !refining() || options_.refine);
    const bool agreed = disagreement() <= most_disagreement;
    Metrics all{{"iterations", outcome.steps},
                {"refinement_steps", refinement_steps()},
                {"converged", !comm().any(!settled) && agreed},
                {"atoms", std::int64_t{mean_.rows()}},
                {"features", static_cast<std::int64_t>(features_)},
                {"outliers", data_->outliers},
                {"agents", std::int64_t{comm().size()}},
                {"rounds", *options_.rounds},
                {"solve_seconds", *find_metric(outcome.last_report, "seconds")}};
    if (refining())
      all.insert(all.end(),
                 {{"sparse_atoms", sparse}, {"threshold", comm().mean(refinement_->threshold())}});
    for (const Metric& metric : outcome.last_report) {
      if (metric.name != "iteration" && metric.name != "seconds") all.push_back(metric);
    }
    all.append_range(outcome.account);
    return all;
  }

  State state() override {
    State all{{"whitening_seconds", one_number(data_->seconds)},
              {"method_steps", one_number(method_steps_)},
              {"method_converged", one_number(method_converged_)}};
    add_state(all, "method", method_->state());
    if (refinement_) add_state(all, "refinement", refinement_->state());
    return all;
  }

  Identity identity() const override { return identity_; }

  static constexpr double most_disagreement = 0.1;

  Agent& agent_;
  const LearnOptions& options_;
  std::size_t features_;

  Gossip gossip_;
  Identity identity_;
  std::optional<dictionary::Truth> truth_;
  std::optional<LearningData> data_;
  std::unique_ptr<dictionary::SamplePasses> passes_;
  std::optional<dictionary::Workplace> place_;
  std::unique_ptr<dictionary::Learner> method_;
  std::optional<dictionary::Refinement> refinement_;
  std::int64_t done_ = 0;
  double method_steps_ = 0;  ///< once refinement has begun
  double method_converged_ = 0;
  Matrix mean_;
};

Learning::Learning(Agent& agent, LearnOptions options, Samples data,
                   const std::vector<double>& truth, const std::vector<double>& start)
    : options_(std::move(options)) {
  require_same(agent.comm(), learn_options(options_),
               {{"true dictionary", !truth.empty()}, {"start", !start.empty()}});
  agent.comm().together([&] { settle_options(options_, data.shape.size()); });
  run_ = std::make_unique<Run>(agent, options_, std::move(data), truth, start);
}

Learning::~Learning() = default;

LearnResult Learning::run(const Observer& observer, const CheckpointOptions& checkpoints) && {
  if (!run_) fail("a Learning runs only once");
  return std::exchange(run_, nullptr)->run(observer, checkpoints);
}

}  // namespace dunlin
