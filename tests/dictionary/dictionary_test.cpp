#include "dictionary/matching.hpp"
#include "dictionary/scoring.hpp"
#include "dictionary/synthetic.hpp"
#include "support/testing.hpp"

#include <numeric>

namespace dunlin::test {
namespace {

using namespace dictionary;

TEST(Dictionary, ThePolarFactorUndoesAStretch) {
  const Matrix turn = random_dictionary(9, 1, 0);
  const Matrix stretch = random_dictionary(9, 5, 1);
  EXPECT_TRUE((turn * turn.transpose()).isIdentity(1e-13));
  EXPECT_TRUE(polar(turn * stretch.transpose() * stretch).isApprox(turn, 1e-12));
}

TEST(Dictionary, ASingularMatrixIsCompletedByTheGuide) {
  const Matrix turn = random_dictionary(6, 1, 0);
  Matrix singular = 3 * turn;
  singular.bottomRows(3).setZero();
  EXPECT_TRUE(polar(singular, turn).isApprox(turn, 1e-12));
  singular(0, 0) = INFINITY;
  EXPECT_THAT(message_of([&] { polar(singular); }, Status::diverged), HasSubstr("not finite"));
}

TEST(Dictionary, SyntheticAtomsHaveUnitLengthAndTheAskedCondition) {
  for (const double condition : {1.0, 3.0, 100.0}) {
    const Matrix atoms = random_dictionary(12, condition, 3);
    const Row squares = spectrum(atoms * atoms.transpose()).values;
    EXPECT_NEAR(std::sqrt(squares[11] / squares[0]), condition, 1e-8);
    EXPECT_TRUE(atoms.rowwise().norm().isOnes(1e-12));
  }
  const Matrix codes = random_codes({0, 4000}, 10, 0.3, 0);
  EXPECT_NEAR((codes.array() != 0).cast<double>().mean(), 0.3, 0.01);
  EXPECT_NEAR(codes.array().square().mean(), 0.3, 0.02);
}

TEST(Dictionary, TheMatchingIsAsGoodAsTheBestPermutation) {
  Random random = seeded(10);
  for (int trial = 0; trial < 100; ++trial) {
    const Matrix gain = gaussian(4 + trial % 3, 6, random);
    const auto total = [&](const std::vector<Eigen::Index>& columns) {
      double sum = 0;
      for (Eigen::Index row = 0; row < gain.rows(); ++row) sum += gain(row, columns[row]);
      return sum;
    };
    std::vector<Eigen::Index> columns{0, 1, 2, 3, 4, 5};
    double best = total(columns);
    while (std::next_permutation(columns.begin(), columns.end()))
      best = std::max(best, total(columns));
    EXPECT_NEAR(total(best_matching(gain)), best, 1e-12);
  }
}

TEST(Dictionary, ScoresIgnoreOrderAndSignAndSeeRepeatedAtoms) {
  for (const double condition : {1.0, 10.0}) {
    const Matrix atoms = random_dictionary(8, condition, 4);
    const RecoveryErrors score = Truth(2 * atoms).score(-atoms.colwise().reverse());
    EXPECT_LT(score.recovery_error + score.atom_error, 1e-13);
  }
  const Truth axes(Matrix::Identity(2, 2));
  EXPECT_NEAR(axes.score(Matrix{{1, 0}, {1, 0}}).atom_error, 1, 1e-15);
  const RecoveryErrors turned = axes.score(Matrix{{0.8, 0.6}, {-0.6, 0.8}});
  EXPECT_NEAR(turned.recovery_error, 1 - std::pow(0.8, 4) - std::pow(0.6, 4), 1e-15);
  EXPECT_NEAR(turned.atom_error, std::sqrt(0.4), 1e-15);
}

}  // namespace
}  // namespace dunlin::test
