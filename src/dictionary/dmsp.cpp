#include "dictionary/dmsp.hpp"

#include "base/deferred.hpp"

#include <algorithm>
#include <utility>

namespace dunlin::dictionary {

Dmsp::Dmsp(Vector samples, Matrix start, Recipe recipe, Gossip& gossip, L4Gradient& gradient)
    : samples_(std::move(samples)),
      start_(std::move(start)),
      count_(samples_.size() / start_.rows()),
      recipe_(recipe),
      gradient_(gradient),
      a_(samples_.device(), start_.size()),
      channel_(gossip, a_, Stochastic::columns) {
  a_.write(elements(start_));
  if (!recipe.shift || count_ == 0) return;
  // 3pv², with v the mean squared entry, is what Gaussian samples would add to G along A.
  const double v = std::pow(norm(samples_), 2) / static_cast<double>(samples_.size());
  full_shift_ = 3 * static_cast<double>(count_) * v * v;
}

/// G = (AY)^∘3 Yᵀ − shift × A;  S ← mix(S + G − G_old), or mix(G) without tracking;  A = polar(S)
void Dmsp::step(std::int64_t k) {
  const Range seen = rows(k);
  DeferredError error;
  error.attempt([&] { gradient_.compute(samples_, seen, a_, g_); });
  if (recipe_.shift || seen.size < count_) {
    const double weight =
        static_cast<double>(count_) / std::max(static_cast<double>(seen.size), 1.0);
    g_ = weight * g_ - shift(k) * a_;
  }
  s_ = recipe_.track ? g_ - last_g_ + s_ : Expression(g_);
  std::swap(g_, last_g_);
  s_ = channel_.mix(s_, k);
  error.rethrow();

  Matrix next(estimate_.rows(), estimate_.cols());
  s_.read(elements(next));
  next = polar(next, start_);
  change_ = k < recipe_.warm_up ? HUGE_VAL : (next - estimate_).rowwise().norm().maxCoeff();
  estimate_ = std::move(next);
  a_.write(elements(estimate_));
}

State Dmsp::state() {
  return {{"estimate", elements(estimate_)}, {"a", &a_}, {"s", &s_}, {"last_g", &last_g_}};
}

Range Dmsp::rows(std::int64_t k) const {
  const Range all{0, count_};
  if (k >= recipe_.warm_up) return all;
  const std::size_t parts = std::max<std::size_t>(
      std::min(static_cast<std::size_t>(1 / recipe_.warm_up_share), count_), 1);
  return all.part(k % parts, parts);
}

// The shift speeds up white data severalfold, but on other data the iteration may then cycle. So
// it fades if the run lasts, and leaves the paper's iteration, which only ever climbs.
double Dmsp::shift(std::int64_t k) const {
  constexpr double gone_at = 60;
  constexpr double fading = 20;
  return full_shift_ * std::clamp((gone_at - static_cast<double>(k)) / fading, 0.0, 1.0);
}

}  // namespace dunlin::dictionary
