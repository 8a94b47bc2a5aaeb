#include "dictionary/dmsp.hpp"

#include "base/deferred.hpp"

#include <algorithm>
#include <utility>

namespace dunlin::dictionary {
namespace {

/// G = (AY)^∘3 Yᵀ − shift × A;  S ← mix(S + G − G_old), or mix(G) without tracking;  A = polar(S)
class Dmsp final : public Learner {
 public:
  Dmsp(const Workplace& place, Recipe recipe)
      : Learner(place.start),
        place_(place),
        recipe_(recipe),
        a_(place.samples.device(), atoms_.size()),
        channel_(place.gossip, a_, Stochastic::columns) {
    if (!recipe.shift || place.count() == 0) return;
    // 3pv², with v the mean squared entry, is what Gaussian samples would add to G along A.
    const double v = std::pow(norm(place.samples), 2) / static_cast<double>(place.samples.size());
    full_shift_ = 3 * static_cast<double>(place.count()) * v * v;
  }

  void step(std::int64_t k) override {
    const Range seen = rows(k);
    DeferredError error;
    a_.write(elements(atoms_));
    error.attempt([&] { place_.passes.l4_gradient(place_.samples, seen, a_, g_); });
    if (recipe_.shift || seen.size < place_.count()) {
      const double weight =
          static_cast<double>(place_.count()) / std::max(static_cast<double>(seen.size), 1.0);
      g_ = weight * g_ - shift(k) * a_;
    }
    s_ = recipe_.track ? g_ - last_g_ + s_ : Expression(g_);
    std::swap(g_, last_g_);
    const std::int64_t passes = k < 20 ? 1 : recipe_.late_passes;
    for (std::int64_t pass = 0; pass < passes; ++pass) s_ = channel_.mix(s_, k * passes + pass);
    error.rethrow();

    Matrix mixed(atoms_.rows(), atoms_.cols());
    s_.read(elements(mixed));
    move_to(polar(mixed, place_.start));
    if (k < recipe_.warm_up) change_ = HUGE_VAL;
  }

  State state() override { return {{"atoms", elements(atoms_)}, {"s", &s_}, {"last_g", &last_g_}}; }

 private:
  Range rows(std::int64_t k) const {
    const Range all{0, place_.count()};
    if (k >= recipe_.warm_up) return all;
    const std::size_t parts = std::max<std::size_t>(
        std::min(static_cast<std::size_t>(1 / recipe_.warm_up_share), all.size), 1);
    return all.part(k % parts, parts);
  }

  // The shift speeds up white data severalfold, but on real data the iteration may then cycle. So
  // it fades if the run lasts, and leaves the paper's iteration, which only ever climbs.
  double shift(std::int64_t k) const {
    constexpr double gone_at = 60;
    constexpr double fading = 20;
    return full_shift_ * std::clamp((gone_at - static_cast<double>(k)) / fading, 0.0, 1.0);
  }

  const Workplace& place_;
  Recipe recipe_;
  double full_shift_ = 0;
  Vector a_;
  Vector g_ = zeros_like(a_);
  Vector last_g_ = zeros_like(a_);
  Vector s_ = zeros_like(a_);
  Channel channel_;
};

}  // namespace

std::unique_ptr<Learner> make_dmsp(const Workplace& place, Recipe recipe) {
  return std::make_unique<Dmsp>(place, recipe);
}

}  // namespace dunlin::dictionary
