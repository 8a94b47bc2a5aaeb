#include <dunlin/gossip/gossip.hpp>

#include "base/fail.hpp"
#include "gossip/mixer.hpp"

#include <utility>

namespace dunlin {
namespace {

void require_kind(const Gossip& gossip, Stochastic needs) {
  const MixingSchedule& schedule = gossip.schedule();
  if (needs > Stochastic::columns && schedule.kind() == Stochastic::columns) {
    refuse(
        "this method needs weights whose rows sum to 1, and with {} weights on this graph only the "
        "columns do; use --method push-sum",
        schedule.rule());
  }
  if (needs != Stochastic::symmetric) return;
  if (!schedule.fixed_and_symmetric())
    refuse("this method needs a fixed, undirected graph; use --method dsgd-t");
  if (gossip.options().local_steps > 1)
    refuse("this method must mix in every step; with --local-steps use --method dsgd-t");
}

}  // namespace

Channel::Channel(Gossip& gossip, const Vector& like, Stochastic needs)
    : gossip_(gossip), size_(like.size()), device_(like.device()) {
  require_kind(gossip, needs);
  const GossipOptions& options = gossip.options();
  mixer_ = options.consensus_step && size_ > 0
               ? make_compressing_mixer(*gossip.links_, gossip.traffic_, like, options)
               : make_exact_mixer(*gossip.links_, gossip.traffic_, like);
  mixer_->usage = {&like.device(), size_};
  std::erase_if(gossip.mixers_, [](const auto& mixer) { return mixer.expired(); });
  gossip.mixers_.push_back(mixer_);
  for (int i = 0; i < std::min<std::int64_t>(options.rounds - 1, options.chebyshev ? 2 : 1); ++i) {
    between_rounds_.push_back(zeros_like(like));
  }
}

void Channel::skip_steps() { mixer_->usage.regular = false; }

Channel::Exchange Channel::start(const Vector& z, std::int64_t step) { return {*this, z, step}; }

Expression Channel::mix(const Vector& z, std::int64_t step) { return start(z, step).wait(); }

// Chebyshev's recurrence is z_(t+1) = (1 + m) W z_t − m z_(t−1), with m = a_(t−1) / a_(t+1) for
// a_0 = 1, a_1 = 1/ρ and a_(t+1) = 2a_t/ρ − a_(t−1). Only ratios are kept, since a overflows.
Expression Channel::later_rounds(Expression mixed, const Vector& z, std::int64_t first_round) {
  const double rho = gossip_.rho_;
  double ratio = rho;  // a_(t−1) / a_t
  const Vector* before = &z;
  for (std::int64_t t = 1; t < gossip_.options().rounds; ++t) {
    Vector& now = between_rounds_[t % between_rounds_.size()];
    now = mixed;
    mixer_->start(now, first_round + t);
    mixed = mixer_->finish(now);
    if (rho == 0) continue;
    const double next_ratio = rho / (2 - rho * ratio);
    double m = std::exchange(ratio, next_ratio) * next_ratio;
    // The two factors must sum to 1 after rounding too, or the agents' mean would drift.
    if (device_.precision() != Precision::f64) m = static_cast<float>(1 + m) - 1;
    mixed = (1 + m) * mixed - m * *std::exchange(before, &now);
  }
  return mixed;
}

Channel::Exchange::Exchange(Channel& channel, const Vector& z, std::int64_t step)
    : channel_(channel), z_(z) {
  if (z.size() != channel.size_ || &z.device() != &channel.device_) {
    fail("a channel carries vectors of one size and device");
  }
  channel.mixer_->usage.note(step);
  round_ = first_round_of(step, channel.gossip_.options());
  if (round_) channel.mixer_->start(z, *round_);
}

// A method that throws before it waits must still leave its neighbours served.
Channel::Exchange::~Exchange() {
  try {
    wait();
  } catch (...) {  // NOLINT(bugprone-empty-catch): the exception on its way is the one to report.
  }
}

Expression Channel::Exchange::wait() {
  if (const auto round = std::exchange(round_, std::nullopt)) {
    mixed_ = channel_.later_rounds(channel_.mixer_->finish(z_), z_, *round);
  }
  return mixed_;
}

}  // namespace dunlin
