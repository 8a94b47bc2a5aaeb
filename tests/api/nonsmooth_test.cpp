#include <dunlin/api/training.hpp>

#include "support/testing.hpp"

#include <array>

namespace dunlin::test {
namespace {

using Triple = std::array<double, 3>;

/// A linear program in two weights and a bias. All agents make the same one.
struct Program {
  /// Two features of very different sizes, far from zero, skewed and almost collinear. The noise
  /// has no mean, and one target is wild.
  Program(std::uint64_t seed, std::string loss_name, double penalty)
      : loss(std::move(loss_name)), l1(penalty) {
    Random random = seeded(seed);
    for (int i = 0; i < 40; ++i) {
      const double size = std::exp(random.normal());
      const double other = random.normal();
      rows.push_back({2000 + 500 * size, 1 + 0.02 * size + 0.002 * other, 1});
      const double signal = size + other + 0.2 * random.normal() / random.normal();
      const double value = 5000 + 300 * signal * (i == 7 ? 20 : 1);
      targets.push_back(loss == "hinge" ? std::copysign(1, signal - 1) : value);
    }
  }

  double value_at(const Triple& x) const {
    const double q = loss.starts_with("quantile") ? std::stod(loss.substr(9)) : 0.5;
    double sum = 0;
    for (std::size_t i = 0; i < rows.size(); ++i) {
      const double miss = targets[i] - std::inner_product(x.begin(), x.end(), rows[i].begin(), 0.0);
      sum += loss == "hinge"      ? std::max(0.0, targets[i] * miss)
             : loss == "absolute" ? std::abs(miss)
                                  : std::max(q * miss, (q - 1) * miss);
    }
    return sum / static_cast<double>(rows.size()) + l1 * (std::abs(x[0]) + std::abs(x[1]));
  }

  /// The optimum is where three kinks meet: those of the samples, and those of the penalty.
  double optimum() const {
    std::vector<Triple> planes = rows;
    planes.insert(planes.end(), {{1, 0, 0}, {0, 1, 0}});
    Numbers levels = targets;
    levels.resize(planes.size());
    double least = HUGE_VAL;
    for (std::size_t i = 0; i < planes.size(); ++i) {
      for (std::size_t j = 0; j < i; ++j) {
        for (std::size_t k = 0; k < j; ++k) {
          const Triple x =
              meeting({planes[i], planes[j], planes[k]}, {levels[i], levels[j], levels[k]});
          if (std::isfinite(x[0] + x[1] + x[2])) least = std::min(least, value_at(x));
        }
      }
    }
    return least;
  }

  /// By Cramer's rule.
  static Triple meeting(const std::array<Triple, 3>& planes, const Triple& levels) {
    const auto determinant = [](const std::array<Triple, 3>& m) {
      double sum = 0;
      for (int c = 0; c < 3; ++c) {
        sum += m[0][c] *
               (m[1][(c + 1) % 3] * m[2][(c + 2) % 3] - m[1][(c + 2) % 3] * m[2][(c + 1) % 3]);
      }
      return sum;
    };
    Triple x{};
    for (int c = 0; c < 3; ++c) {
      auto replaced = planes;
      for (int r = 0; r < 3; ++r) replaced[r][c] = levels[r];
      x[c] = determinant(replaced) / determinant(planes);
    }
    return x;
  }

  Samples share(const Communicator& comm) const {
    Numbers x;
    Numbers y;
    for (std::size_t i = comm.rank(); i < rows.size(); i += comm.size()) {
      x.insert(x.end(), {rows[i][0], rows[i][1]});
      y.push_back(targets[i]);
    }
    return {{.channels = 2}, x, y};
  }

  std::string loss;
  double l1;
  std::vector<Triple> rows;
  Numbers targets;
};

/// The weights and the bias in the data's own units.
Triple unscaled(const TrainResult& result) {
  Triple x{0, 0, result.coding.mean + result.coding.deviation * result.parameters[2]};
  for (int j = 0; j < 2; ++j) {
    x[j] = result.coding.deviation * result.parameters[j] / result.scaling.deviation[j];
    x[2] -= x[j] * result.scaling.mean[j];
  }
  return x;
}

void expect_optimum(const Program& program, const std::string& method, bool standardize) {
  Agent agent(MPI_COMM_WORLD);
  const TrainOptions options{.model = "linear",
                             .loss = program.loss,
                             .l1 = program.l1,
                             .method = method,
                             .standardize = standardize};
  const TrainResult result = Training(agent, options, program.share(agent.comm())).run();
  const double optimum = program.optimum();
  EXPECT_NEAR(program.value_at(unscaled(result)), optimum, 0.01 * optimum + 1e-9)
      << program.loss << " " << program.l1 << " " << method << " " << standardize;
}

TEST(AgentsNonsmooth, DefaultsReachTheLinearProgramsOptimum) {
  expect_optimum({1, "absolute", 0}, "dsgd", true);
  expect_optimum({2, "quantile:0.9", 1e-3}, "dsgd-t", false);
  expect_optimum({3, "hinge", 1e-4}, "dsgd-m", false);
  expect_optimum({4, "quantile:0.25", 0}, "dsignsgd", false);
}

TEST(Nonsmooth, EveryMethodReachesItInRawUnits) {
  std::uint64_t seed = 10;
  for (const std::string& method : method_names()) {
    for (const char* loss : {"hinge", "absolute", "quantile:0.05"}) {
      for (const double l1 : {0.0, 0.01}) expect_optimum({seed++, loss, l1}, method, false);
    }
  }
}

TEST(Nonsmooth, ANetworkLearnsRawUnitsAsWellAsStandardOnes) {
  Agent agent(MPI_COMM_WORLD);
  const Samples data = Program(5, "absolute", 0).share(agent.comm());
  const auto test_loss = [&](bool standardize) {
    const TrainOptions options{.hidden = {32, 32}, .loss = "absolute", .standardize = standardize};
    return *find_metric(Training(agent, options, data, data).run().summary, "test_loss");
  };
  EXPECT_LT(test_loss(false), 1.05 * test_loss(true));
}

TEST(Nonsmooth, TheTestLossIsTheLossInTheTargetsUnits) {
  Agent agent(MPI_COMM_WORLD, {.precision = "f64"});
  const Program program(6, "quantile:0.8", 0);
  const Samples data = program.share(agent.comm());
  const TrainOptions options{.model = "linear", .loss = program.loss, .steps = 20};
  const TrainResult result = Training(agent, options, data, data).run();
  EXPECT_NEAR(*find_metric(result.summary, "test_loss") / program.value_at(unscaled(result)), 1,
              1e-9);
}

TEST(Nonsmooth, APreconditionedRunStartsFromAnothersParameters) {
  Agent agent(MPI_COMM_WORLD);
  const Samples data = Program(7, "absolute", 0).share(agent.comm());
  TrainOptions options{.model = "linear", .loss = "absolute", .standardize = false};
  const TrainResult first = Training(agent, options, data).run();
  options.precondition = "on";
  options.steps = 1;
  options.step_size = 1e-12;
  EXPECT_LT(
      relative_error(Training(agent, options, data, {}, &first).run().parameters, first.parameters),
      1e-6);
}

}  // namespace
}  // namespace dunlin::test
