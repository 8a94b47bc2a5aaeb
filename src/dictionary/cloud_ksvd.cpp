#include "base/deferred.hpp"
#include "dictionary/baselines.hpp"
#include "dictionary/matching_pursuit.hpp"

namespace dunlin::dictionary {
namespace {

/// Each agent codes its samples. Then each atom in turn becomes the leading eigenvector of Σ EᵀE,
/// by the power method with mixing, where E is what the samples that use it lack without it.
class CloudKsvd final : public Learner {
 public:
  CloudKsvd(const Workplace& place, Eigen::Index nonzeros)
      : Learner(place.start),
        y_(place.unit_samples()),
        nonzeros_(std::min(nonzeros, place.n())),
        channel_(place, place.n(), Stochastic::columns) {}

  void step(std::int64_t k) override {
    DeferredError error;
    error.attempt([&] {
      codes_ = pursue(y_, atoms_, nonzeros_);
      residuals_.noalias() = y_ - codes_ * atoms_;
    });
    change_ = 0;
    for (Eigen::Index j = 0; j < atoms_.rows(); ++j)
      update(j, (k * atoms_.rows() + j) * power_steps, error);
    error.rethrow();
  }

 private:
  static constexpr int power_steps = 2;

  void update(Eigen::Index j, std::int64_t first_round, DeferredError& error) {
    users_.clear();
    for (Eigen::Index i = 0; i < residuals_.rows(); ++i) {
      if (codes_(i, j) == 0) continue;
      users_.push_back(i);
      residuals_.row(i) += codes_(i, j) * atoms_.row(j);
    }
    Row atom = atoms_.row(j);
    for (int t = 0; t < power_steps; ++t) {
      Row next = Row::Zero(atom.size());
      for (const Eigen::Index i : users_) next += residuals_.row(i).dot(atom) * residuals_.row(i);
      channel_.mix(elements(next), first_round + t, error);
      if (next.norm() > 0) atom = next.normalized();
    }
    for (const Eigen::Index i : users_) residuals_.row(i) -= residuals_.row(i).dot(atom) * atom;
    change_ = std::max(change_, (atom - atoms_.row(j)).norm());
    atoms_.row(j) = atom;
  }

  Matrix y_;
  Eigen::Index nonzeros_;
  Matrix codes_;
  Matrix residuals_;
  std::vector<Eigen::Index> users_;
  MatrixChannel channel_;
};

}  // namespace

std::unique_ptr<Learner> make_cloud_ksvd(const Workplace& place, std::int64_t nonzeros) {
  return std::make_unique<CloudKsvd>(place, nonzeros);
}

}  // namespace dunlin::dictionary
