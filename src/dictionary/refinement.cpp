#include "dictionary/refinement.hpp"

#include "base/deferred.hpp"

#include <Eigen/LU>

#include <numbers>

namespace dunlin::dictionary {
namespace {

// Thresholds are in deviations of the samples.
constexpr double first_threshold = 0.6;
constexpr double fastest_fall = 0.7;  // a step leaves less of the error than this
constexpr double deviations_of_noise = 3;
constexpr double moves_in_threshold = 10;
constexpr double patience = 20;

/// The row in which the samples' sum travels.
constexpr std::size_t sum_of_samples = CodeSums::dropped;

/// Keeps an atom that no sample uses where it is.
constexpr double inertia = 1e-6;

/// In white coordinates true atoms are nearly orthogonal. Ones this far from it are collapsing.
constexpr double longest_dual_atom = 4;

}  // namespace

Refinement::Refinement(const Workplace& place, Options options)
    : Learner(place.start),
      place_(place),
      options_(options),
      rounding_(place.samples.device().precision() == Precision::f64 ? 1e-10 : 2e-6),
      offset_(Row::Zero(place.n())),
      thresholds_(
          Row::Constant(place.n(), options.threshold.value_or(first_threshold * place.deviation))),
      coder_(place.samples.device(), (place.n() + 2) * place.n()),
      sums_(place.samples.device(), CodeSums::rows(place.n(), !options.orthogonal) * place.n()),
      channel_(place.gossip, sums_, Stochastic::columns) {}

void Refinement::step(std::int64_t k) {
  DeferredError error;
  error.attempt([&] { sum_codes(k); });
  for (std::int64_t pass = 0; pass < options_.passes; ++pass) {
    sums_ = channel_.mix(sums_, k * options_.passes + pass);
  }
  error.rethrow();

  Matrix means(sums_.size() / place_.n(), place_.n());
  sums_.read(elements(means));
  // With too few rounds an agent may have heard of no sample.
  if (means(CodeSums::samples, 0) <= 0) return;
  means /= double{means(CodeSums::samples, 0)};
  solve(means);
  if (!options_.threshold) follow_noise(means);
}

// Far above the noise any sizeable part of the samples gives the same step.
void Refinement::sum_codes(std::int64_t k) {
  const Eigen::Index n = place_.n();
  const double enough = std::max(50 * static_cast<double>(n), 5000.0);
  const bool hurries = careful_ == 0 && threshold() < first_threshold / 4;
  const double parts =
      hurries ? std::floor(place_.mean_count * place_.gossip.schedule().agents() / enough) : 1;
  const auto count = static_cast<std::size_t>(std::max(parts, 1.0));
  const Range rows = Range{0, place_.count()}.part(k % count, count);

  Matrix coder(n + 2, n);
  coder.topRows(n) = options_.orthogonal ? Matrix(atoms_.transpose()) : Matrix(atoms_.inverse());
  coder.row(n) = -offset_ * coder.topRows(n);
  coder.row(n + 1) = thresholds_;
  coder_.write(elements(coder));
  place_.passes.code_sums(place_.samples, rows, coder_, sums_);

  // Agents' codes differ with their atoms, so the dropped ones travel as what they stand for.
  Row dropped(n);
  sums_.read(elements(dropped), CodeSums::dropped * n);
  Row kept(n);
  sums_.read(elements(kept), CodeSums::kept * n);
  const Row sample_sum = (kept + dropped) * atoms_ + static_cast<double>(rows.size) * offset_;
  sums_.write(elements(sample_sum), sum_of_samples * n);
  const Row number = Row::Constant(n, static_cast<double>(rows.size));
  sums_.write(elements(number), CodeSums::samples * n);
  sums_ = static_cast<double>(count) * sums_;
}

// Until the codes prove sparse D stays orthogonal, which cannot collapse and only ever fits better.
void Refinement::solve(const Matrix& means) {
  const Eigen::Index n = place_.n();
  const double ridge = inertia * place_.deviation * place_.deviation;
  Matrix cross = means.middleRows(CodeSums::products, n) + ridge * atoms_;
  if (options_.orthogonal) return move_to(polar(cross));

  const Row code = means.row(CodeSums::kept);
  const Row sample = means.row(sum_of_samples);
  cross -= code.transpose() * sample;
  Matrix next;
  if (2 * sparse_atoms_ > static_cast<double>(n)) {
    const Matrix gram =
        means.bottomRows(n) - code.transpose() * code + ridge * Matrix::Identity(n, n);
    next = gram.partialPivLu().solve(cross);
    if (!(Matrix(next.rowwise().normalized()).inverse().colwise().norm().maxCoeff() <
          longest_dual_atom)) {
      stalls_ = patience;
      change_ = 0;
      return;
    }
  } else {
    next = polar(cross);
  }
  offset_ = sample - code * next;
  move_to(next.rowwise().normalized());
}

// The mean magnitude measures the noise's deviation, and minds the few small true entries less.
// Samples of zeros drag it down, though, and a λ under what the other atoms' errors leak into a
// code would freeze those errors. So λ also stays above a multiple of the last move.
void Refinement::follow_noise(const Matrix& means) {
  using Array = Eigen::Array<double, 1, Eigen::Dynamic>;
  const double before = threshold();
  const Array dropped = means.row(CodeSums::dropped_count).array().max(1e-30);
  const Array noise =
      std::sqrt(std::numbers::pi / 2) * means.row(CodeSums::dropped_length).array() / dropped;
  const Array kept_size = place_.deviation / (1 - dropped).max(1e-3).sqrt();
  const Array ceilings = (kept_size / 3).max(first_threshold * place_.deviation);
  sparse_atoms_ = static_cast<double>((deviations_of_noise * noise < 0.9 * ceilings).count());
  thresholds_ = (deviations_of_noise * noise)
                    .max(fastest_fall * thresholds_.array())
                    .max(moves_in_threshold * change_ * kept_size)
                    .max(rounding_ * place_.deviation)
                    .min(ceilings);
  stalls_ = threshold() < 0.97 * before && stalls_ < patience ? 0 : stalls_ + 1;
  const bool low = threshold() < first_threshold / 4;
  if (careful_ > 0 || exact() || stalls_ > (low ? 0 : 2)) ++careful_;
}

double Refinement::threshold() const {
  return std::exp(thresholds_.array().log().mean()) / place_.deviation;
}

// Under a high λ the atoms can rest with a true entry still zeroed.
bool Refinement::exact() const { return change_ < rounding_ && threshold() < 0.005; }

bool Refinement::settled() const {
  return careful_ > 1 &&
         (exact() || stalls_ >= patience || (stalls_ >= 3 && change_ < 0.003 * threshold()));
}

State Refinement::state() {
  return {{"atoms", elements(atoms_)},
          {"change", one_number(change_)},
          {"offset", elements(offset_)},
          {"thresholds", elements(thresholds_)},
          {"sparse_atoms", one_number(sparse_atoms_)},
          {"careful", one_number(careful_)},
          {"stalls", one_number(stalls_)}};
}

}  // namespace dunlin::dictionary
