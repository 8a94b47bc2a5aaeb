#include <dunlin/api/training.hpp>

#include "support/dense_mixing.hpp"
#include "support/testing.hpp"

namespace dunlin::test {
namespace {

using Eigen::MatrixXd;
using Map = std::function<double(double)>;

constexpr int features = 4;
constexpr int steps = 40;
constexpr double first_size = 0.05;
constexpr double l1 = 0.01;
constexpr double decay = 0.02;

double signum(double value) { return value == 0 ? 0 : std::copysign(1.0, value); }

/// Shards of unequal size, whose targets differ in level too.
Samples shard_of(int agent) {
  Random random = seeded(agent);
  const std::size_t rows = 3 + 5 * agent % 11;
  Samples shard{{.channels = features}, normals(rows * features, random), normals(rows, random)};
  for (double& target : shard.targets) target += agent;
  return shard;
}

/// Row i is agent i's subgradient of least absolute deviations with both penalties.
MatrixXd subgradients(const MatrixXd& x) {
  const auto d = static_cast<int>(x.rows());
  double all = 0;
  for (int i = 0; i < d; ++i) all += static_cast<double>(shard_of(i).size());
  MatrixXd g = l1 * x.unaryExpr(&signum) + decay * x;
  g.col(features).setZero();
  for (int i = 0; i < d; ++i) {
    const Samples shard = shard_of(i);
    for (std::size_t row = 0; row < shard.size(); ++row) {
      Eigen::RowVectorXd z = Eigen::RowVectorXd::Ones(features + 1);
      std::copy_n(&std::get<Numbers>(shard.values)[row * features], features, z.data());
      g.row(i) += d / all * signum(z.dot(x.row(i)) - shard.targets[row]) * z;
    }
  }
  return g;
}

double eta(int k) { return first_size / std::sqrt(1 + k); }

MatrixXd plain_form(const MatrixXd& w, MatrixXd x) {
  for (int k = 0; k < steps; ++k) x = (w * x - eta(k) * subgradients(x)).eval();
  return x;
}

MatrixXd momentum_form(const MatrixXd& w, MatrixXd x, const Map& phi) {
  const double tau = 0.1 / first_size;
  MatrixXd y = (1 - tau * eta(0)) * w * subgradients(x) + tau * eta(0) * subgradients(x);
  for (int k = 0; k < steps; ++k) {
    x = (w * x - eta(k) * y.unaryExpr(phi)).eval();
    y = ((1 - tau * eta(k)) * w * y + tau * eta(k) * subgradients(x)).eval();
  }
  return x;
}

MatrixXd tracking_form(const MatrixXd& w, MatrixXd x) {
  MatrixXd v = w * subgradients(x);
  for (int k = 0; k < steps; ++k) {
    const MatrixXd next = w * x - eta(k) * v;
    v = (w * (v + subgradients(next) - subgradients(x))).eval();
    x = next;
  }
  return x;
}

void expect_form(const std::string& method,
                 const std::function<MatrixXd(const MatrixXd&, MatrixXd)>& form,
                 const MethodFactory& own = {}) {
  for (const char* topology : {"ring", "star", "path"}) {
    Agent agent(MPI_COMM_WORLD, {.topology = topology, .precision = "f64"});
    const int d = agent.comm().size();
    const TrainOptions options{.model = "linear",
                               .loss = "absolute",
                               .l1 = l1,
                               .weight_decay = decay,
                               .method = method,
                               .steps = steps,
                               .batch = TrainOptions::full_batch,
                               .step_size = first_size,
                               .schedule = "diminishing",
                               .init = "zeros",
                               .standardize = false,
                               .own_method = own};
    const TrainResult result = Training(agent, options, shard_of(agent.comm().rank())).run();

    const MatrixXd x = form(dense_mixing(topology, d), MatrixXd::Zero(d, features + 1));
    const Eigen::RowVectorXd row = x.row(agent.comm().rank());
    const Eigen::RowVectorXd mean = x.colwise().mean();
    EXPECT_THAT(result.own_parameters,
                Pointwise(DoubleNear(1e-10), Numbers(row.begin(), row.end())))
        << topology;
    EXPECT_THAT(result.parameters, Pointwise(DoubleNear(1e-10), Numbers(mean.begin(), mean.end())));
    EXPECT_NEAR(find_metric(result.summary, "consensus_error").value_or(-1),
                (x.rowwise() - mean).norm() / std::sqrt(d), 1e-10);
  }
}

TEST(AgentsMatrixForm, Dsgd) { expect_form("dsgd", plain_form); }

TEST(AgentsMatrixForm, DsgdM) {
  expect_form("dsgd-m",
              [](auto& w, auto x) { return momentum_form(w, x, [](double y) { return y; }); });
}

TEST(AgentsMatrixForm, DSignSgd) {
  expect_form("dsignsgd", [](auto& w, auto x) { return momentum_form(w, x, signum); });
}

TEST(AgentsMatrixForm, DsgdT) { expect_form("dsgd-t", tracking_form); }

TEST(AgentsMatrixForm, AUsersPhi) {
  const Map clip = [](double y) { return std::clamp(y, -0.1, 0.1); };
  const ChunkMap huber = [&](std::span<double> chunk) {
    for (double& y : chunk) y = clip(y);
  };
  expect_form(
      "dsgd", [&](auto& w, auto x) { return momentum_form(w, x, clip); },
      dsgd_momentum([&](const Vector& y) { return mapped(y, huber); }));
}

}  // namespace
}  // namespace dunlin::test
