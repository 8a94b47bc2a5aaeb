#include <dunlin/api/learning.hpp>

#include "dictionary/synthetic.hpp"
#include "support/dense_mixing.hpp"
#include "support/testing.hpp"

#include <Eigen/SVD>

namespace dunlin::test {
namespace {

using namespace dictionary;

constexpr int signal_size = 10;

/// Agent i's rows of 8,000: shards are unequal, and the second has fewer samples than dimensions.
Matrix signals(const Matrix& atoms, int agent, int agents) {
  const auto start = [&](int i) -> std::size_t {
    if (i == agents) return 8000;
    return i == 2 ? 8000 / agents + 3 : 8000 * i / agents;
  };
  return random_codes({start(agent), start(agent + 1) - start(agent)}, atoms.rows(), 0.3, 0) *
         atoms;
}

Numbers flat(const Matrix& m) { return {m.data(), m.data() + m.size()}; }

Samples table(const Matrix& rows) {
  return {{.channels = static_cast<std::size_t>(rows.cols())}, flat(rows)};
}

Matrix own_signals(const Agent& agent, const Matrix& atoms) {
  return signals(atoms, agent.comm().rank(), agent.comm().size());
}

double figure(const LearnResult& result, std::string_view name) {
  return find_metric(result.summary, name).value_or(NAN);
}

TEST(AgentsLearning, PlainDmspEqualsItsMatrixForm) {
  const Matrix atoms = random_dictionary(signal_size, 1, 1);
  for (const char* topology : {"ring", "star", "complete"}) {
    Agent agent(MPI_COMM_WORLD,
                {.topology = topology, .precision = "f64", .threads = 2, .seed = 6});
    const LearnResult result = Learning(agent, {.rounds = 2, .iterations = 4, .plain = true},
                                        table(own_signals(agent, atoms)))
                                   .run();

    const int d = agent.comm().size();
    const Eigen::MatrixXd w = dense_mixing(topology, d) * dense_mixing(topology, d);
    Random random(6, Stream::dictionary);
    std::vector<Matrix> a(d, polar(gaussian(signal_size, signal_size, random)));
    for (int iteration = 0; iteration < 4; ++iteration) {
      std::vector<Matrix> mixed(d, Matrix::Zero(signal_size, signal_size));
      for (int j = 0; j < d; ++j) {
        const Matrix y = signals(atoms, j, d).transpose();
        const Matrix g = (a[j] * y).array().cube().matrix() * y.transpose();
        for (int i = 0; i < d; ++i) mixed[i] += w(i, j) * g;
      }
      for (int i = 0; i < d; ++i) {
        const Eigen::JacobiSVD<Matrix, Eigen::NoQRPreconditioner> svd(
            mixed[i], Eigen::ComputeFullU | Eigen::ComputeFullV);
        a[i] = svd.matrixU() * svd.matrixV().transpose();
      }
    }
    EXPECT_LT(relative_error(result.own_dictionary, flat(a[agent.comm().rank()])), 1e-10)
        << topology;
  }
}

TEST(AgentsLearning, TheDefaultFindsTheSameAtomsAsThePaperInFewerIterations) {
  const Matrix atoms = random_dictionary(signal_size, 1, 2);
  Agent agent(MPI_COMM_WORLD, {.topology = "path"});
  const auto learn = [&](LearnOptions options) {
    return Learning(agent, std::move(options), table(own_signals(agent, atoms)), flat(atoms)).run();
  };
  const LearnResult plain = learn({.rounds = 200, .plain = true});
  const LearnResult quick = learn({.orthogonal = true, .refine = 0});
  EXPECT_LT(figure(plain, "recovery_error"), 0.003);
  EXPECT_NEAR(figure(quick, "recovery_error"), figure(plain, "recovery_error"), 1e-5);
  EXPECT_LT(figure(quick, "iterations"), figure(plain, "iterations") + 6);
  EXPECT_LT(figure(quick, "consensus_error"), 1e-3);
}

TEST(AgentsLearning, WhiteningCopesWithConditionOffsetAndAnyScale) {
  const Matrix atoms = random_dictionary(signal_size, 30, 3);
  for (const double scale : {1e-100, 6e4, 1e100}) {
    Agent agent(MPI_COMM_WORLD, {.topology = "erdos-renyi:0.4"});
    const Matrix rows = scale * (own_signals(agent, atoms).array() + 100);
    const LearnResult result = Learning(agent, {}, table(rows), flat(atoms)).run();
    EXPECT_LT(figure(result, "atom_error"), 1e-5) << scale;
    EXPECT_NEAR(result.offset[3] / scale, 100, 1e-5);
    EXPECT_EQ(figure(result, "converged"), 1);
  }
}

TEST(AgentsLearning, OutliersAndFillValuesAreLeftOut) {
  Agent agent(MPI_COMM_WORLD);
  for (const bool orthogonal : {false, true}) {
    const Matrix atoms = random_dictionary(signal_size, orthogonal ? 1 : 30, 3);
    for (const double size : {0.0, 20.0, 1e4, 1e37}) {
      Matrix rows = own_signals(agent, atoms);
      Random random = seeded(12);
      if (agent.comm().is_root() && size > 0) {
        rows.middleRows(5, 2) = 10 * gaussian(2, signal_size, random);
        rows.middleRows(20, 3).setConstant(-size);
      }
      const LearnResult result =
          Learning(agent, {.orthogonal = orthogonal}, table(rows), flat(atoms)).run();
      EXPECT_LT(figure(result, "atom_error"), 1e-5) << orthogonal << " " << size;
      EXPECT_EQ(figure(result, "outliers"), size > 0 ? 5 : 0) << orthogonal << " " << size;
    }
  }
}

TEST(AgentsLearning, ARareAtomIsFoundAndAStraySampleIsNone) {
  Agent agent(MPI_COMM_WORLD, {.precision = "f64"});
  const Matrix atoms = random_dictionary(signal_size, 3, 3);
  for (const int uses : {2, 16}) {
    Matrix rows = own_signals(agent, atoms.topRows(signal_size - 1));
    for (int i = 0; agent.comm().is_root() && i < uses; ++i)
      rows.row(7 * i) += (i % 2 == 0 ? 1 : -1) * (1 + 0.05 * i) * atoms.bottomRows(1);
    const LearnResult result = Learning(agent, {}, table(rows), flat(atoms)).run();
    EXPECT_EQ(figure(result, "atoms"), uses == 2 ? signal_size - 1 : signal_size);
    EXPECT_EQ(figure(result, "outliers"), uses == 2 ? 2 : 0);
    if (uses > 2) {
      EXPECT_LT(figure(result, "atom_error"), 1e-5);
    }
  }
}

TEST(AgentsLearning, AgentsAgreeWhereTheDataHaveNullDirections) {
  Matrix atoms = Matrix::Zero(signal_size - 3, signal_size);
  atoms.leftCols(signal_size - 1) =
      random_dictionary(signal_size - 1, 1, 4).topRows(signal_size - 3);
  for (const bool orthogonal : {false, true}) {
    Agent agent(MPI_COMM_WORLD);
    Samples samples = table(own_signals(agent, atoms));
    const Numbers values = std::get<Numbers>(samples.values);
    samples.values = std::vector<float>(values.begin(), values.end());
    const LearnResult result =
        Learning(agent, {.orthogonal = orthogonal}, samples, flat(atoms)).run();
    EXPECT_EQ(result.atoms, orthogonal ? signal_size : signal_size - 3);
    EXPECT_LT(figure(result, "atom_error"), 1e-4) << orthogonal;
    EXPECT_LT(figure(result, "consensus_error"), 1e-2) << orthogonal;
  }
}

TEST(AgentsLearning, RefinementIsExactWithoutNoiseAndFindsTheFloorWithIt) {
  Agent agent(
      MPI_COMM_WORLD,
      {.topology = "erdos-renyi:0.3", .precision = "f64", .directed = true, .time_varying = true});
  for (const double condition : {1, 100}) {
    const Matrix atoms = random_dictionary(signal_size, condition, 7);
    const LearnResult result =
        Learning(agent, {}, table(own_signals(agent, atoms)), flat(atoms)).run();
    EXPECT_LT(figure(result, "atom_error"), 1e-9) << condition;
  }
  const Matrix atoms = random_dictionary(signal_size, 1, 7);
  Matrix rows = own_signals(agent, atoms);
  Random random = seeded(agent.comm().rank());
  rows += 0.02 * gaussian(rows.rows(), signal_size, random);
  const LearnResult result = Learning(agent, {}, table(rows), flat(atoms)).run();
  EXPECT_NEAR(figure(result, "threshold") / 3, 0.02 / std::sqrt(0.3), 0.005);
  // Least squares on the true codes would be off by σ √(n / θp).
  EXPECT_LT(figure(result, "atom_error"), 2 * 0.02 * std::sqrt(signal_size / (0.3 * 8000)));
  EXPECT_LT(figure(result, "refinement_steps"), 35);
}

TEST(AgentsLearning, CodesThatAreNotSparseLeaveTheAtomsApart) {
  Agent agent(MPI_COMM_WORLD);
  Random random = seeded(agent.comm().rank());
  const Matrix atoms = random_dictionary(signal_size, 5, 8);
  const Eigen::Index count = 8000 / agent.comm().size();
  const Matrix codes =
      gaussian(count, signal_size, random).cwiseProduct(gaussian(count, signal_size, random));
  const auto error = [&](LearnOptions options) {
    return figure(Learning(agent, std::move(options), table(codes * atoms), flat(atoms)).run(),
                  "atom_error");
  };
  EXPECT_LT(error({}), error({.refine = 0}));
}

TEST(AgentsLearning, SamplesThatAreNotWhiteGetNoShift) {
  Agent agent(MPI_COMM_WORLD, {.topology = "complete", .precision = "f64"});
  const Matrix atoms = Row::LinSpaced(signal_size, 0, -4).array().exp().matrix().asDiagonal() *
                       random_dictionary(signal_size, 1, 9);
  const auto learn = [&](const LearnOptions& options) {
    return Learning(agent, options, table(own_signals(agent, atoms))).run().dictionary;
  };
  EXPECT_LT(relative_error(learn({.iterations = 1, .orthogonal = true, .refine = 0}),
                           learn({.iterations = 1, .plain = true})),
            1e-9);
}

TEST(AgentsLearning, VerySparseCodesAndSilentStretchesAreExactToo) {
  Agent agent(MPI_COMM_WORLD);
  const Range own = Range{0, 30'000}.part(agent.comm().rank(), agent.comm().size());
  for (const double sparsity : {0.005, 0.3}) {
    const Matrix atoms = random_dictionary(signal_size, 10, 11);
    Matrix rows = random_codes(own, signal_size, sparsity, 1) * atoms;
    rows.bottomRows(2 * rows.rows() / 3).setZero();
    const LearnResult result = Learning(agent, {}, table(rows), flat(atoms)).run();
    EXPECT_LT(figure(result, "atom_error"), 1e-5) << sparsity;
    EXPECT_EQ(figure(result, "sparse_atoms"), signal_size);
  }
}

TEST(AgentsLearning, RoundingAddsNoAtomsAndGaussianSamplesHaveNoSparseOnes) {
  Agent agent(MPI_COMM_WORLD);
  const Matrix atoms = random_dictionary(signal_size, 3, 12).topRows(4);
  const Matrix whole = (3000 * own_signals(agent, atoms)).array().round();
  EXPECT_EQ(Learning(agent, {}, table(whole)).run().atoms, 4);
  Random random = seeded(agent.comm().rank());
  const LearnResult result =
      Learning(agent, {.iterations = 2}, table(gaussian(2000, 4, random))).run();
  EXPECT_EQ(figure(result, "sparse_atoms"), 0);
  EXPECT_EQ(figure(result, "converged"), 0);
}

TEST(AgentsLearning, SamplesThatDoNotVaryAreRefused) {
  Agent agent(MPI_COMM_WORLD);
  EXPECT_THAT(message_of([&] { Learning(agent, {}, table(Matrix::Zero(5, 3))); }),
              HasSubstr("only zeros"));
  EXPECT_THAT(message_of([&] { Learning(agent, {}, table(Matrix::Constant(5, 3, 0.1))); }),
              HasSubstr("are the same"));
}

}  // namespace
}  // namespace dunlin::test
