#include <dunlin/api/learning.hpp>

#include "api/checks.hpp"
#include "backends/backend.hpp"
#include "base/choice.hpp"
#include "base/lapack.hpp"
#include "base/resources.hpp"
#include "dictionary/dmsp.hpp"
#include "dictionary/scoring.hpp"
#include "dictionary/whitening.hpp"
#include "gossip/consensus.hpp"
#include "solver/solver.hpp"

namespace dunlin {
namespace {

using dictionary::elements;
using dictionary::Matrix;

constexpr std::size_t most_features = 8192;
constexpr std::int64_t most_iterations = 1000;

Choices<bool> dictionary_methods() { return {{"dmsp", true}}; }

void check_learn_options(const LearnOptions& options) {
  choose("method", options.method, dictionary_methods());
  if (options.rounds) require_range("rounds", *options.rounds, 1, 1'000'000);
  if (options.iterations) require_range("iterations", *options.iterations, 1, 1'000'000'000);
  require_range("tolerance", options.tolerance, 0, 1);
}

void add_learn_identity(const LearnOptions& options, Identity& identity) {
  identity.insert(identity.end(), {fmt::format("method = {}", options.method),
                                   fmt::format("rounds = {}", *options.rounds),
                                   fmt::format("iterations = {}", options.iterations.value_or(0)),
                                   fmt::format("chebyshev = {}", options.chebyshev),
                                   fmt::format("tolerance = {}", options.tolerance),
                                   fmt::format("orthogonal = {}", options.orthogonal),
                                   fmt::format("plain = {}", options.plain)});
}

Matrix atoms_of(const std::vector<double>& values, std::size_t features) {
  if (values.size() % features != 0) refuse("a dictionary's atoms must have {} features", features);
  const auto columns = static_cast<Eigen::Index>(features);
  return Eigen::Map<const Matrix>(values.data(), std::ssize(values) / columns, columns);
}

// Tracking corrects what the rounds leave, but oscillates if that is as much as a third with the
// sign reversed, as on a ring of 4. Without tracking, what is left stays in the result.
GossipOptions settle_rounds(const Gossip& gossip, LearnOptions& options) {
  if (!options.rounds)
    options.rounds = gossip.rounds_to_leave(options.plain ? 0.05 : 0.1, options.chebyshev);
  return {.rounds = *options.rounds, .chebyshev = options.chebyshev};
}

// About n² samples already lead most of the way, so the first iterations need no more.
dictionary::Recipe recipe_of(const LearnOptions& options, double n, double samples, bool cold) {
  if (options.plain) return {};
  constexpr std::int64_t warm_up = 6;
  const double share = std::max(n * n, 2500.0) / samples;
  return {.shift = true,
          .track = true,
          .warm_up = share > 0.5 || !cold
                         ? 0
                         : std::min(warm_up, options.iterations.value_or(most_iterations) / 2),
          .warm_up_share = share};
}

}  // namespace

class Learning::Run final : public Iteration {
 public:
  Run(Agent& agent, LearnOptions& options, Samples samples, const std::vector<double>& truth,
      const std::vector<double>& start)
      : agent_(agent),
        options_(options),
        samples_(std::move(samples)),
        count_(check_samples(comm(), samples_, /*with_targets=*/false)),
        gossip_(agent.gossip(), settle_rounds(agent.gossip(), options)) {
    const std::size_t n = samples_.shape.size();
    if (n > most_features) {
      refuse("{} has {} features, and the limit for a dictionary is {}", samples_.name, n,
             most_features);
    }
    coordinates_.scale = dictionary::safe_scale(comm(), samples_);
    constexpr std::size_t matrices = 30;
    require_node_memory(
        agent, static_cast<double>(samples_.size() * n * element_size(agent.device().precision()) +
                                   matrices * n * n * sizeof(double)));
    comm().together([&] {
      reserve_blas_buffers(1);
      if (!truth.empty()) truth_.emplace(atoms_of(truth, n));
      identity_ = identity_of(agent, samples_, start);
      add_learn_identity(options, identity_);
    });
    prepare(atoms_of(start, n));
  }

  LearnResult run(const Observer& observer, const CheckpointOptions& checkpoints) {
    const BlasThreads blas(1);
    const Outcome outcome =
        solve(comm(), gossip_, *this, {options_.iterations.value_or(most_iterations)}, observer,
              checkpoints);
    const double apart = comm().max((dmsp_->estimate() - mean_).rowwise().norm().maxCoeff());
    if (apart > 0.3 && !options_.iterations) {
      throw Error(
          Status::diverged,
          fmt::format(
              "the agents' atoms still differ by {:.2f} after iteration {}; try more --rounds",
              apart, outcome.steps));
    }
    LearnResult result{.summary = {{"iterations", outcome.steps},
                                   {"converged", !comm().any(dmsp_->change() > options_.tolerance)},
                                   {"atoms", std::int64_t{mean_.rows()}},
                                   {"agents", std::int64_t{comm().size()}},
                                   {"rounds", *options_.rounds},
                                   {"solve_seconds", *find_metric(outcome.last_report, "seconds")}},
                       .atoms = static_cast<std::size_t>(mean_.rows()),
                       .dictionary = {},
                       .own_dictionary = {}};
    for (const Metric& metric : outcome.last_report) {
      if (metric.name != "iteration" && metric.name != "seconds") result.summary.push_back(metric);
    }
    result.summary.insert(result.summary.end(), outcome.account.begin(), outcome.account.end());
    const auto atoms = [&](const Matrix& found) {
      const Matrix unit = coordinates_.atoms(found);
      return std::vector<double>(unit.data(), unit.data() + unit.size());
    };
    comm().together([&] {
      result.dictionary = atoms(dictionary::polar(mean_));
      result.own_dictionary = atoms(dmsp_->estimate());
    });
    result.summary.push_back(peak_memory(comm()));
    return result;
  }

 private:
  const Communicator& comm() const { return agent_.comm(); }

  /// Whitens if asked to, and moves the samples to the device. The clock leaves out what does not
  /// look at the data: a plain copy, the random start, and the generation of kernels.
  void prepare(const Matrix& start_atoms) {
    const BlasThreads blas(agent_.options().threads);
    const std::uint64_t seed = agent_.options().seed;
    const bool whitens = !options_.plain && !options_.orthogonal;

    const Stopwatch whitening;
    if (whitens) {
      std::unique_ptr<Backend> exact;
      comm().together([&] { exact = make_backend("cpu", Precision::f64, 1); });
      Gossip gossip = averaging(gossip_);
      coordinates_ = dictionary::whiten(comm(), gossip, *exact, samples_, coordinates_.scale, seed);
      bytes_before_ = comm().mean(static_cast<double>(gossip.bytes_sent()));
    }
    comm().together([&] {
      Vector samples = dictionary::transform(samples_, coordinates_, agent_.device());
      if (whitens) seconds_before_ = whitening.seconds();
      samples_.values = {};
      const auto n =
          whitens ? coordinates_.forth.cols() : static_cast<Eigen::Index>(samples_.shape.size());
      Random random(seed, Stream::dictionary);
      const bool cold = start_atoms.size() == 0;
      if (!cold && start_atoms.rows() != n) {
        refuse("the run to start from has {} atoms, and {} needs {}", start_atoms.rows(),
               samples_.name, n);
      }
      Matrix start = dictionary::polar(cold ? dictionary::gaussian(n, n, random)
                                            : coordinates_.inside(start_atoms));
      gradient_ = agent_.backend().make_l4_gradient(n);
      const Stopwatch measuring;
      dmsp_.emplace(std::move(samples), std::move(start),
                    recipe_of(options_, static_cast<double>(n), count_, cold), gossip_, *gradient_);
      seconds_before_ += measuring.seconds();
    });
    seconds_before_ = comm().max(seconds_before_);
  }

  State state() override {
    State all{{"seconds_before", one_number(seconds_before_)}};
    add_state(all, "method", dmsp_->state());
    return all;
  }

  Identity identity() const override { return identity_; }

  void step(std::int64_t k) override { dmsp_->step(k); }

  bool converged() const override {
    return !options_.iterations && dmsp_->change() <= options_.tolerance;
  }

  Metrics report(const Milestone& milestone) override {
    const Matrix& own = dmsp_->estimate();
    mean_ = own;
    comm().sum(elements(mean_));
    mean_ /= comm().size();
    Metrics row{{"iteration", milestone.steps},
                {"seconds", seconds_before_ + milestone.seconds},
                {"bytes_sent", std::int64_t{std::llround(bytes_before_ + milestone.bytes_sent)}},
                {"consensus_error", std::sqrt(comm().mean((own - mean_).squaredNorm()))}};
    if (!truth_) return row;
    dictionary::Score score;
    comm().together([&] { score = truth_->score(coordinates_.atoms(own)); });
    row.push_back({"recovery_error", comm().mean(score.recovery_error)});
    row.push_back({"atom_error", comm().max(score.atom_error)});
    return row;
  }

  Agent& agent_;
  const LearnOptions& options_;
  Samples samples_;
  double count_;
  Gossip gossip_;
  std::optional<dictionary::Truth> truth_;
  dictionary::Coordinates coordinates_;
  std::unique_ptr<dictionary::L4Gradient> gradient_;
  std::optional<dictionary::Dmsp> dmsp_;
  Matrix mean_;
  double seconds_before_ = 0;  ///< the first iteration
  double bytes_before_ = 0;
  Identity identity_;
};

std::vector<std::string> dictionary_method_names() { return names_of(dictionary_methods()); }

Learning::Learning(Agent& agent, LearnOptions options, Samples data,
                   const std::vector<double>& truth, const std::vector<double>& start)
    : options_(std::move(options)) {
  check_learn_options(options_);
  run_ = std::make_unique<Run>(agent, options_, std::move(data), truth, start);
}

Learning::~Learning() = default;

LearnResult Learning::run(const Observer& observer, const CheckpointOptions& checkpoints) && {
  if (!run_) fail("a Learning runs only once");
  return std::exchange(run_, nullptr)->run(observer, checkpoints);
}

}  // namespace dunlin
