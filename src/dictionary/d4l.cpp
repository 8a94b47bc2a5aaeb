#include "base/deferred.hpp"
#include "dictionary/baselines.hpp"

namespace dunlin::dictionary {
namespace {

/// It minimises ½‖Y − XD‖² + λ‖X‖₁ + (μ/2)‖X‖² over atoms in the unit ball. Θ tracks the gradient
/// in D, per sample:
///
/// U = D + γ (project(D − ηΘ) − D)
/// X takes one proximal gradient step at U, of 1 / max(σ_max(U)², 1)
/// D ← WU;  Θ ← WΘ + ∇ − ∇_old;  γ ← γ (1 − γ/100)
class D4l final : public Learner {
 public:
  D4l(const Workplace& place, double step_size, double penalty)
      : Learner(place.start),
        y_(place.unit_samples()),
        mean_count_(place.mean_count),
        eta_(step_size),
        lambda_(penalty),
        channel_(place, atoms_.size(), Stochastic::doubly) {}

  void step(std::int64_t k) override {
    Matrix u = atoms_ - eta_ * theta_;
    for (auto atom : u.rowwise()) atom /= std::max(atom.norm(), 1.0);
    u = atoms_ + gamma_ * (u - atoms_);
    DeferredError error;
    error.attempt([&] { update_codes(u); });
    channel_.mix(elements(u), k, error);
    channel_.mix(elements(theta_), k, error);
    error.rethrow();

    move_to(std::move(u));
    // The codes start at zero, so the atoms are slow to leave their start.
    if (k < 10) change_ = HUGE_VAL;
    theta_ -= gradient_;
    gradient_ = (Matrix(x_.transpose() * x_) * atoms_ - x_.transpose() * y_) / mean_count_;
    theta_ += gradient_;
    gamma_ *= 1 - gamma_ / 100;
  }

  State state() override {
    return {{"atoms", elements(atoms_)},
            {"codes", elements(x_)},
            {"theta", elements(theta_)},
            {"gradient", elements(gradient_)},
            {"gamma", one_number(gamma_)}};
  }

 private:
  static constexpr double mu = 0.125;

  void update_codes(const Matrix& u) {
    const double tau = std::max(spectrum(u * u.transpose()).values.maxCoeff(), 1.0);
    x_ -= (x_ * u - y_) * (u.transpose() / tau);
    x_ = (x_.array() - x_.array().min(lambda_ / tau).max(-lambda_ / tau)) / (1 + mu / tau);
  }

  Matrix y_;
  double mean_count_;
  double eta_;
  double lambda_;
  double gamma_ = 0.5;
  Matrix x_ = Matrix::Zero(y_.rows(), y_.cols());
  Matrix theta_ = 0 * atoms_;
  Matrix gradient_ = theta_;
  MatrixChannel channel_;
};

}  // namespace

std::unique_ptr<Learner> make_d4l(const Workplace& place, double step_size, double penalty) {
  return std::make_unique<D4l>(place, step_size, penalty);
}

}  // namespace dunlin::dictionary
