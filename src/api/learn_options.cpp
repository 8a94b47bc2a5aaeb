#include "api/learn_options.hpp"

#include "base/choice.hpp"
#include "dictionary/baselines.hpp"
#include "dictionary/dmsp.hpp"
#include "graph/convergence.hpp"

namespace dunlin {
namespace {

enum class Algorithm { dmsp, cloud_ksvd, d4l, destiny };

Choices<Algorithm> algorithms() {
  using enum Algorithm;
  return {{"dmsp", dmsp}, {"cloud-ksvd", cloud_ksvd}, {"d4l", d4l}, {"destiny", destiny}};
}

Algorithm algorithm_of(const LearnOptions& options) {
  return choose("method", options.method, algorithms());
}

/// An option of some methods only. `otherwise` is this method's default, if it takes the option.
template <class T>
void settle(std::string_view name, std::optional<T>& value, std::optional<T> otherwise,
            const std::string& method) {
  if (value && !otherwise) refuse("--{} is not an option of --method {}", name, method);
  if (!value) value = otherwise;
  if (value && !(*value > 0 && std::isfinite(*value)))
    refuse("--{} must be positive, not {}", name, *value);
}

// About n² samples already lead most of the way, so the first iterations need no more. That adds
// iterations, which do not pay where one round is all that the agents can afford.
dictionary::Recipe recipe_of(const LearnOptions& options, const dictionary::Workplace& place,
                             bool cold, std::int64_t passes) {
  if (options.plain) return {};
  constexpr std::int64_t warm_up = 6;
  const MixingSchedule& schedule = place.gossip.schedule();
  const double share =
      std::max(std::pow(place.n(), 2), 2500.0) / (place.mean_count * schedule.agents());
  const bool warms_up =
      cold && share <= 0.5 && schedule.topology().period != Topology::never_repeats;
  return {
      .shift = place.white,
      .track = true,
      .warm_up = warms_up ? std::min(warm_up, options.iterations.value_or(most_iterations) / 2) : 0,
      .warm_up_share = share,
      .late_passes = passes};
}

}  // namespace

std::vector<std::string> dictionary_method_names() { return names_of(algorithms()); }

void settle_options(LearnOptions& options, std::size_t n) {
  const Algorithm algorithm = algorithm_of(options);
  if (options.rounds) require_range("rounds", *options.rounds, 1, 1'000'000);
  if (options.iterations) require_range("iterations", *options.iterations, 1, 1'000'000'000);
  if (options.refine) require_range("refine", *options.refine, 0, 1'000'000'000);
  if (options.nonzeros)
    require_range("nonzeros", *options.nonzeros, 1, static_cast<std::int64_t>(n));
  if (options.score) require_range("score", *options.score, 1, static_cast<std::int64_t>(n));
  require_range("tolerance", options.tolerance, 0, 1);
  if (options.plain && options.refine > 0)
    refuse("--plain has no refinement; leave out it or --refine");

  LearnOptions defaults;
  if (algorithm == Algorithm::cloud_ksvd)
    defaults.nonzeros = std::max<std::int64_t>(std::llround(0.1 * static_cast<double>(n)), 1);
  if (algorithm == Algorithm::d4l) defaults = {.step_size = 20, .penalty = 1};
  if (algorithm == Algorithm::destiny) defaults = {.step_size = 0.04, .penalty = 10};
  settle("nonzeros", options.nonzeros, defaults.nonzeros, options.method);
  settle("step-size", options.step_size, defaults.step_size, options.method);
  settle("penalty", options.penalty, defaults.penalty, options.method);
  if (algorithm != Algorithm::dmsp && !options.refine) options.refine = 0;
}

// Tracking corrects what the rounds leave. But on a fixed graph, a third left with its sign
// reversed can trap the agents in two camps, as on a ring of 4. Without tracking, what is left
// stays.
GossipOptions settle_rounds(const Gossip& gossip, LearnOptions& options) {
  constexpr std::int64_t most_plain_rounds = 12;
  const Algorithm algorithm = algorithm_of(options);
  if (!options.rounds && (algorithm == Algorithm::d4l || algorithm == Algorithm::destiny))
    options.rounds = 1;
  const bool tracks = algorithm == Algorithm::dmsp && !options.plain;
  if (!options.rounds && tracks && gossip.schedule().topology().period == Topology::never_repeats) {
    options.rounds = plain_rounds_to_leave(0.4, gossip.rho());
  }
  if (!options.rounds) {
    const double share = tracks ? 0.1 : 0.05;
    if (tracks && gossip.schedule().fixed_and_symmetric() &&
        gossip.rounds_to_leave(share, false) > most_plain_rounds) {
      options.chebyshev = true;
    }
    options.rounds = gossip.rounds_to_leave(share, options.chebyshev);
  }
  return {.rounds = *options.rounds, .chebyshev = options.chebyshev};
}

// Under 1/d, every agent's sums weigh on every other's with a positive weight, however shards
// differ.
std::int64_t thorough_passes(const Gossip& gossip) {
  const double share = std::min(0.05, 0.5 / gossip.schedule().agents());
  return ceil_div(gossip.rounds_to_leave(share, gossip.options().chebyshev),
                  gossip.options().rounds);
}

void add_identity(const LearnOptions& options, Identity& identity) {
  add_line(identity, "method", options.method);
  add_line(identity, "rounds", *options.rounds);
  add_line(identity, "chebyshev", options.chebyshev);
  add_line(identity, "iterations", options.iterations.value_or(-1));
  add_line(identity, "refine", options.refine.value_or(-1));
  add_line(identity, "tolerance", options.tolerance);
  add_line(identity, "orthogonal", options.orthogonal);
  add_line(identity, "plain", options.plain);
  add_line(identity, "keep-outliers", options.keep_outliers);
  add_line(identity, "nonzeros", options.nonzeros.value_or(0));
  add_line(identity, "step-size", options.step_size.value_or(0));
  add_line(identity, "penalty", options.penalty.value_or(0));
}

int host_copies(const LearnOptions& options) {
  const Algorithm algorithm = algorithm_of(options);
  return algorithm == Algorithm::cloud_ksvd || algorithm == Algorithm::d4l ? 4 : 0;
}

std::unique_ptr<dictionary::Learner> make_learner(const LearnOptions& options,
                                                  const dictionary::Workplace& place, bool cold,
                                                  std::int64_t passes) {
  using namespace dictionary;
  const Algorithm algorithm = algorithm_of(options);
  if (algorithm == Algorithm::dmsp)
    return make_dmsp(place, recipe_of(options, place, cold, passes));
  if (algorithm == Algorithm::cloud_ksvd) return make_cloud_ksvd(place, *options.nonzeros);
  if (place.gossip.schedule().kind() == Stochastic::columns) {
    refuse(
        "--method {} needs weights whose rows sum to 1, and on this graph only the columns do; use "
        "--method dmsp",
        options.method);
  }
  return (algorithm == Algorithm::d4l ? make_d4l : make_destiny)(place, *options.step_size,
                                                                 *options.penalty);
}

}  // namespace dunlin
