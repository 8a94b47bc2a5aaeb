#include <dunlin/api/learning.hpp>

#include "dictionary/matching_pursuit.hpp"
#include "dictionary/synthetic.hpp"
#include "support/testing.hpp"

#include <Eigen/Cholesky>

namespace dunlin::test {
namespace {

using namespace dictionary;

TEST(Pursuit, ItIsTheGreedyLeastSquaresOfItsDefinition) {
  Random random = seeded(0);
  const Matrix atoms = random_dictionary(12, 20, 0);
  const Matrix samples = gaussian(30, 12, random);
  const Matrix codes = pursue(samples, atoms, 5);
  for (Eigen::Index i = 0; i < samples.rows(); ++i) {
    std::vector<Eigen::Index> chosen;
    Row code = Row::Zero(12);
    while (chosen.size() < 5) {
      const Row left = (samples.row(i) - code * atoms) * atoms.transpose();
      left.cwiseAbs().maxCoeff(&chosen.emplace_back());
      const Matrix some = atoms(chosen, Eigen::indexing::all);
      const Eigen::VectorXd fit =
          Matrix(some * some.transpose()).llt().solve(some * samples.row(i).transpose());
      for (Eigen::Index t = 0; t < fit.size(); ++t) code[chosen[t]] = fit[t];
    }
    EXPECT_LT((codes.row(i) - code).norm(), 1e-10);
  }
  EXPECT_TRUE(pursue(atoms, atoms, 12).isIdentity(1e-9));
}

TEST(AgentsBaselines, EachFindsAnOrthogonalDictionaryAtItsDefaults) {
  Agent agent(MPI_COMM_WORLD, {.topology = "erdos-renyi:0.7"});
  const Matrix atoms = random_dictionary(10, 1, 5);
  const Matrix rows =
      300 *
      random_codes(Range{0, 3000}.part(agent.comm().rank(), agent.comm().size()), 10, 0.2, 0) *
      atoms;
  const Samples data{{.channels = 10}, Numbers(rows.data(), rows.data() + rows.size())};
  for (const char* method : {"cloud-ksvd", "d4l", "destiny"}) {
    const LearnResult result =
        Learning(agent, {.method = method, .iterations = 150, .orthogonal = true, .score = 10},
                 data, Numbers(atoms.data(), atoms.data() + atoms.size()))
            .run();
    EXPECT_LT(find_metric(result.summary, "atom_error"), 0.07) << method;
    EXPECT_LT(find_metric(result.summary, "approximation_error"), 1e-6) << method;
  }
}

}  // namespace
}  // namespace dunlin::test
