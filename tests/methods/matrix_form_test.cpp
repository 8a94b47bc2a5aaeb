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

/// W in step k.
using Mixing = std::function<MatrixXd(int k)>;

MatrixXd plain_form(const Mixing& w, MatrixXd x) {
  for (int k = 0; k < steps; ++k) x = (w(k) * x - eta(k) * subgradients(x)).eval();
  return x;
}

MatrixXd momentum_form(const Mixing& w, MatrixXd x, const Map& phi) {
  const double tau = 0.1 / first_size;
  MatrixXd y = (1 - tau * eta(0)) * w(0) * subgradients(x) + tau * eta(0) * subgradients(x);
  for (int k = 0; k < steps; ++k) {
    x = (w(k) * x - eta(k) * y.unaryExpr(phi)).eval();
    y = ((1 - tau * eta(k)) * w(k + 1) * y + tau * eta(k) * subgradients(x)).eval();
  }
  return x;
}

MatrixXd tracking_form(const Mixing& w, MatrixXd x) {
  MatrixXd v = w(0) * subgradients(x);
  for (int k = 0; k < steps; ++k) {
    const MatrixXd next = w(k) * x - eta(k) * v;
    v = (w(k + 1) * (v + subgradients(next) - subgradients(x))).eval();
    x = next;
  }
  return x;
}

MatrixXd all_reduce_form(const Mixing& /*w*/, MatrixXd x) {
  Eigen::RowVectorXd m = 0 * x.row(0);
  for (int k = 0; k < steps; ++k) {
    m = 0.9 * m + subgradients(x).colwise().mean();
    x.rowwise() -= eta(k) * m;
  }
  return x;
}

MatrixXd quasi_global_form(const Mixing& w, MatrixXd x) {
  MatrixXd m = 0 * x;
  for (int k = 0; k < steps; ++k) {
    const MatrixXd next = w(k) * (x - eta(k) * (subgradients(x) + 0.9 * m));
    m = 0.9 * m + 0.1 * (x - next) / eta(k);
    x = next;
  }
  return x;
}

MatrixXd diffusion_form(const Mixing& w, MatrixXd x) {
  MatrixXd c = 0 * x;
  for (int k = 0; k < steps; ++k) {
    const MatrixXd u = -eta(k) * subgradients(x);
    const MatrixXd next = (x + u + c + w(k) * (x + u + c)) / 2;
    c = next - x - u;
    x = next;
  }
  return x;
}

MatrixXd push_form(const Mixing& w, MatrixXd x) {
  Eigen::VectorXd mass = Eigen::VectorXd::Ones(x.rows());
  for (int k = 0; k < steps; ++k) {
    x = w(k) * (x - eta(k) * subgradients(mass.cwiseInverse().asDiagonal() * x));
    mass = w(k) * mass;
  }
  return mass.cwiseInverse().asDiagonal() * x;
}

MatrixXd adam_form(const Mixing& w, MatrixXd x) {
  Eigen::ArrayXXd m = 0 * x;
  Eigen::ArrayXXd v = m;
  for (int k = 0; k < steps; ++k) {
    const Eigen::ArrayXXd g = subgradients(x);
    m = 0.9 * m + 0.1 * g;
    v = 0.999 * v + 0.001 * g * g;
    const MatrixXd step =
        m / (1 - std::pow(0.9, k + 1)) / ((v / (1 - std::pow(0.999, k + 1))).sqrt() + 1e-8);
    x = (w(k) * x - eta(k) * step).eval();
  }
  return x;
}

void expect_form(const std::string& method,
                 const std::function<MatrixXd(const Mixing&, MatrixXd)>& form,
                 const MethodFactory& own = {}) {
  std::vector<AgentOptions> graphs{
      {.topology = "ring"}, {.topology = "star"}, {.topology = "path"}};
  if (method != "exact-diffusion") {
    graphs.push_back({.topology = "one-peer"});
    graphs.push_back(
        {.topology = "erdos-renyi:0.5", .directed = method == "push-sum", .time_varying = true});
  }
  for (AgentOptions& graph : graphs) {
    const std::string& topology = graph.topology;
    graph.precision = "f64";
    Agent agent(MPI_COMM_WORLD, graph);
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

    const MatrixXd x = form([&](int k) { return dense_round(agent.gossip().schedule(), k); },
                            MatrixXd::Zero(d, features + 1));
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
  expect_form("dsgd-m", [](auto& w, const auto& x) {
    return momentum_form(w, x, [](double y) { return y; });
  });
}

TEST(AgentsMatrixForm, DSignSgd) {
  expect_form("dsignsgd", [](auto& w, const auto& x) { return momentum_form(w, x, signum); });
}

TEST(AgentsMatrixForm, DsgdT) { expect_form("dsgd-t", tracking_form); }

TEST(AgentsMatrixForm, AllReduce) { expect_form("all-reduce", all_reduce_form); }
TEST(AgentsMatrixForm, QgMomentum) { expect_form("qg-momentum", quasi_global_form); }
TEST(AgentsMatrixForm, ExactDiffusion) { expect_form("exact-diffusion", diffusion_form); }
TEST(AgentsMatrixForm, PushSum) { expect_form("push-sum", push_form); }
TEST(AgentsMatrixForm, Adam) { expect_form("adam", adam_form); }

TEST(AgentsMatrixForm, AUsersPhi) {
  const Map clip = [](double y) { return std::clamp(y, -0.1, 0.1); };
  const ChunkMap huber = [&](std::span<double> chunk) {
    for (double& y : chunk) y = clip(y);
  };
  expect_form(
      "dsgd", [&](auto& w, const auto& x) { return momentum_form(w, x, clip); },
      dsgd_momentum([&](const Vector& y) { return mapped(y, huber); }));
}

}  // namespace
}  // namespace dunlin::test
