#include "base/deferred.hpp"
#include "dictionary/baselines.hpp"

namespace dunlin::dictionary {
namespace {

/// Gradient tracking on an augmented Lagrangian that needs no projection. With M = AAᵀ, and Z the
/// gradient of −‖AY‖₄⁴ / 4p at MA:
///
/// H = (3I − M) Z / 2 − sym(AZᵀ) A + β (M − I) A
/// V ← WV + H − H_old;  A ← W (A − ηV)
///
/// The curvature grows to the codes' kurtosis as the atoms are found, and η must then shrink.
class Destiny final : public Learner {
 public:
  Destiny(const Workplace& place, double step_size, double penalty)
      : Learner(place.start),
        place_(place),
        eta_(step_size),
        beta_(penalty),
        point_(place.samples.device(), atoms_.size()),
        channel_(place, atoms_.size(), Stochastic::doubly) {}

  void step(std::int64_t k) override {
    DeferredError error;
    if (k > 0) channel_.mix(elements(v_), k, error);
    error.attempt([&] {
      v_ -= h_;
      h_ = direction();
      v_ += h_;
    });
    Matrix next = atoms_ - std::min(eta_, 0.2 / curvature_) * v_;
    channel_.mix(elements(next), k, error);
    error.rethrow();
    move_to(std::move(next));
  }

  State state() override {
    return {{"atoms", elements(atoms_)}, {"v", elements(v_)}, {"h", elements(h_)}};
  }

 private:
  Matrix direction() {
    const Matrix m = atoms_ * atoms_.transpose();
    const Matrix ma = m * atoms_;
    point_.write(elements(ma));
    place_.passes.l4_gradient(place_.samples, {0, place_.count()}, point_, gradient_);
    Matrix z(ma.rows(), ma.cols());
    gradient_.read(elements(z));
    z /= -place_.mean_count * std::pow(place_.deviation, 4);
    const Matrix az = atoms_ * z.transpose();
    curvature_ = std::max(az.diagonal().cwiseAbs().mean(), az.diagonal().cwiseAbs().maxCoeff() / 2);
    return (3 * z - m * z - (az + az.transpose()) * atoms_) / 2 + beta_ * (ma - atoms_);
  }

  const Workplace& place_;
  double eta_;
  double beta_;
  double curvature_ = 0;
  Vector point_;
  Vector gradient_ = zeros_like(point_);
  Matrix v_ = 0 * atoms_;
  Matrix h_ = v_;
  MatrixChannel channel_;
};

}  // namespace

std::unique_ptr<Learner> make_destiny(const Workplace& place, double step_size, double penalty) {
  return std::make_unique<Destiny>(place, step_size, penalty);
}

}  // namespace dunlin::dictionary
