#include <dunlin/api/prediction.hpp>
#include <dunlin/api/training.hpp>

#include "support/testing.hpp"

#include <omp.h>

namespace dunlin::test {
namespace {

/// Raw units: y = 1000 + 3a − 200b, or its side of 1000 as the labels 7 and 9.
Samples raw_table(const Agent& agent, std::size_t rows, bool labels) {
  Random random = seeded(agent.comm().rank());
  Numbers x;
  Numbers y;
  for (std::size_t i = 0; i < rows; ++i) {
    x.insert(x.end(), {100 * random.normal(), random.normal(), 5});
    y.push_back(1000 + 3 * x[3 * i] - 200 * x[3 * i + 1]);
    if (labels) y.back() = y.back() > 1000 ? 9 : 7;
  }
  return {{.channels = 3}, x, y};
}

double figure(const TrainResult& result, std::string_view name) {
  return find_metric(result.summary, name).value_or(NAN);
}

TEST(AgentsTraining, EveryMethodAndLossConvergesAtItsDefaultStepSize) {
  Agent agent(MPI_COMM_WORLD, {.topology = "erdos-renyi:0.5"});
  for (const std::string& method : method_names()) {
    for (const std::string loss :
         {"cross-entropy", "hinge", "squared", "absolute", "quantile:0.8"}) {
      const bool labels = loss == "cross-entropy" || loss == "hinge";
      const Samples data = raw_table(agent, 200, labels);
      TrainOptions options{.model = "linear", .loss = loss, .method = method, .steps = 1000};
      options.report_every = 250;
      const TrainResult result = Training(agent, options, data, data).run();
      if (labels) {
        EXPECT_GT(figure(result, "test_accuracy"), 0.98) << method << loss;
      } else {
        EXPECT_LT(figure(result, "test_rmse"), 0.01 * std::hypot(300, 200)) << method << loss;
      }
    }
  }
}

TEST(AgentsTraining, DefaultsSurviveAnOutlierAndRareFeatures) {
  Agent agent(MPI_COMM_WORLD);
  Random random = seeded(agent.comm().rank());
  Numbers x;
  Numbers y;
  for (int row = 0; row < 3000; ++row) {
    const bool first = row == 0 && agent.comm().is_root();
    x.insert(x.end(),
             {first ? 99'999 : random.normal(), random.normal(), row % 500 == 1 ? 1.0 : 0.0});
    y.push_back(x.end()[-2] + 3 * x.back() + 0.1 * random.normal());
  }
  const Samples data{{.channels = 3}, x, y};
  const TrainResult result =
      Training(agent, {.model = "linear", .loss = "squared"}, data, data).run();
  EXPECT_NEAR(figure(result, "test_rmse"), 0.1, 0.01);
}

TEST(AgentsTraining, NeitherBlackNorFillValuesInABatchChangeAPrediction) {
  constexpr std::size_t count = 256;
  constexpr std::size_t pixels = 81;
  Random random = seeded(3);
  Numbers x(count * pixels);
  Numbers y(count);
  for (double& value : x) value = std::max(0.0, random.normal());
  for (double& label : y) label = static_cast<double>(random.below(3));
  Agent agent(MPI_COMM_WORLD);
  Agent exact(MPI_COMM_WORLD, {.precision = "f64"});
  const TrainOptions options{.steps = 2, .step_size = 0.1};
  const TrainResult result = Training(agent, options, {{9, 9, 1}, x, y}).run();
  for (const double fill : {0.0, -1e9}) {
    std::fill_n(x.begin(), 100 * pixels, fill);
    const auto last_outputs = [&](Agent& one) {
      const Numbers all = Predictor(one, options, result)({{9, 9, 1}, x}).outputs;
      return Numbers(all.end() - 300, all.end());
    };
    EXPECT_LT(relative_error(last_outputs(agent), last_outputs(exact)), 1e-5) << fill;
  }
}

TEST(AgentsTraining, ARunThatEndsOnItsWayUpHasDiverged) {
  Agent agent(MPI_COMM_WORLD);
  const TrainOptions options{
      .model = "linear", .loss = "squared", .steps = 12, .step_size = 3, .schedule = "constant"};
  EXPECT_THAT(message_of([&] { Training(agent, options, raw_table(agent, 100, false)).run(); },
                         Status::diverged),
              HasSubstr("has risen"));
}

TEST(AgentsTraining, AgentsMayLackAClassOrAnySamples) {
  Agent agent(MPI_COMM_WORLD);
  const int rank = agent.comm().rank();
  Samples data = raw_table(agent, rank == 1 ? 0 : 300, true);
  if (rank == 2) data = {data.shape, Numbers{900, 0, 5}, {9}};
  const TrainResult result = Training(agent, {.hidden = {8}, .steps = 400}, data, data).run();
  EXPECT_THAT(result.coding.classes, ElementsAre(7, 9));
  EXPECT_GT(figure(result, "test_accuracy"), 0.95);
}

TEST(AgentsTraining, ABatchInSeveralPartsGivesTheExactGradient) {
  Agent agent(MPI_COMM_WORLD, {.precision = "f64"});
  const Samples data = raw_table(agent, 40'000, false);
  const TrainOptions options{.model = "linear",
                             .loss = "squared",
                             .steps = 1,
                             .batch = TrainOptions::full_batch,
                             .step_size = 1,
                             .init = "zeros",
                             .standardize = false};
  Numbers moved(4);
  for (std::size_t i = 0; i < data.size(); ++i) {
    for (std::size_t j = 0; j < 4; ++j) {
      moved[j] +=
          data.targets[i] * (j < 3 ? std::get<Numbers>(data.values)[3 * i + j] : 1) / 40'000;
    }
  }
  EXPECT_LT(relative_error(Training(agent, options, data).run().own_parameters, moved), 1e-12);
}

TEST(AgentsTraining, AUsersNetworkLearnsAndTheSeedDecidesTheBits) {
  using namespace nn;
  const auto train = [](std::uint64_t seed) {
    Agent agent(MPI_COMM_WORLD, {.threads = 1, .seed = seed});
    Random random = seeded(agent.comm().rank());
    Numbers pixels = normals(std::size_t{32} * 144, random);
    Numbers labels(32);
    for (std::size_t i = 0; i < pixels.size(); ++i)
      pixels[i] += 2 * (labels[i / 144] = i / 144 % 2 == 0 ? 1 : 0);
    const Samples data{{12, 12, 1}, pixels, labels};
    TrainOptions options{.steps = 60, .batch = 8, .augment = true};
    options.own_network = [](std::size_t outputs) {
      return Network{Convolution{8}, BatchNorm{},   Relu{}, Residual{{Convolution{8}}},
                     AveragePool{},  Dense{outputs}};
    };
    return Training(agent, options, data, data).run();
  };
  const int host_threads = omp_get_max_threads();
  const TrainResult result = train(1);
  EXPECT_EQ(figure(result, "test_accuracy"), 1);
  EXPECT_EQ(result.statistics.size(), 16);
  EXPECT_EQ(train(1).own_parameters, result.own_parameters);
  EXPECT_NE(train(2).own_parameters, result.own_parameters);
  EXPECT_EQ(omp_get_max_threads(), host_threads);
}

TEST(AgentsTraining, AFailureOnOneAgentReachesAllUnderEveryMethod) {
  for (const std::string& method : method_names()) {
    Agent agent(MPI_COMM_WORLD, {.topology = "star"});
    const int last = agent.comm().size() - 1;
    int calls = 0;
    bool throws = false;
    TrainOptions options{.model = "linear", .method = method, .batch = 1};
    options.own_loss =
        Loss{Loss::Task::regression, [&](auto /*outputs*/, double /*target*/, auto slope) {
               const bool strikes = agent.comm().rank() == last && ++calls == 5;
               if (strikes && throws) throw std::runtime_error("my own fault");
               return slope[0] = strikes ? NAN : 1;
             }};
    const auto run = [&] { Training(agent, options, raw_table(agent, 100, false)).run(); };
    EXPECT_THAT(message_of(run, Status::diverged),
                HasSubstr("step 5 on agent " + std::to_string(last)));
    calls = 0;
    throws = true;
    EXPECT_EQ(message_of(run, Status::failed), "my own fault");
  }
}

TEST(AgentsTraining, BadSamplesOnOneAgentAreRefusedOnAll) {
  Agent agent(MPI_COMM_WORLD);
  const auto refusal = [&](const std::function<void(Samples&)>& spoil) {
    Samples data = raw_table(agent, 10, true);
    if (agent.comm().rank() == agent.comm().size() - 1) spoil(data);
    return message_of([&] { Training(agent, {}, data); });
  };
  EXPECT_THAT(refusal([](Samples& data) { data.targets[3] = NAN; }), HasSubstr("NaN"));
  EXPECT_THAT(refusal([](Samples& data) { data.targets[3] = 0.5; }), HasSubstr("--loss squared"));
  EXPECT_THAT(refusal([](Samples& data) { data.targets.pop_back(); }), HasSubstr("9 targets"));
  EXPECT_THAT(refusal([](Samples& data) { data.shape.width = 0; }), HasSubstr("one shape"));
}

}  // namespace
}  // namespace dunlin::test
