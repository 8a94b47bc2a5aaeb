#include "conformance/device_under_test.hpp"
#include "data/statistics.hpp"
#include "nn/executor.hpp"
#include "support/reference_network.hpp"

#include <numeric>

namespace dunlin::test {
namespace {

using namespace nn;

Plan replaying(Plan plan, std::size_t size) {
  plan.replay_size = size;
  return plan;
}

/// A network at random parameters, on a random batch, under the loss Σ slope × output.
struct Trial {
  Trial(Network layers, Shape shape, std::size_t count, Precision precision = Precision::f64,
        int threads = 1, std::size_t replay_size = Plan().replay_size)
      : network(std::move(layers)),
        backend(device_under_test(precision, threads)),
        model(replaying(make_plan(network, shape), replay_size), count, *backend, *backend),
        samples{shape, normals(count * shape.size(), random)},
        rows(count),
        outputs(count * model.outputs()),
        slopes(normals(outputs.size(), random)) {
    std::iota(rows.begin(), rows.end(), 0);
    nn::initialize(model.plan(), x, 1);
    Numbers values = x.to_host();
    for (double& value : values) value += 0.02 * random.normal();
    x.write(values);
    model.forward(x, {inputs, rows}, outputs);
    model.backward(x, slopes, g, /*add=*/false);
  }

  Numbers reference(const Numbers& parameters) const {
    return reference_outputs(network, samples.shape, std::get<Numbers>(samples.values), parameters);
  }

  /// Along a random direction within `range`, by central differences of the plain loops.
  void expect_slope(Range range) {
    constexpr double h = 1e-7;
    const Numbers gradient = g.to_host();
    Numbers above = x.to_host();
    Numbers below = above;
    double claimed = 0;
    for (std::size_t i = range.first; i < range.end(); ++i) {
      const double direction = random.normal() / std::sqrt(range.size);
      above[i] += h * direction;
      below[i] -= h * direction;
      claimed += gradient[i] * direction;
    }
    const auto loss = [&](const Numbers& at) {
      return std::inner_product(slopes.begin(), slopes.end(), reference(at).begin(), 0.0);
    };
    EXPECT_NEAR(claimed, (loss(above) - loss(below)) / (2 * h), 1e-5 * (1 + std::abs(claimed)))
        << "in the parameters from " << range.first;
  }

  void expect_right() {
    EXPECT_THAT(outputs, Pointwise(DoubleNear(1e-9), reference(x.to_host())));
    for (const auto& tensor : make_plan(network, samples.shape).initializations)
      expect_slope(tensor.parameters);
  }

  Random random = seeded(8);
  Network network;
  std::unique_ptr<Backend> backend;
  Executor model;
  Samples samples;
  Inputs inputs{samples, no_scaling(samples.shape.channels)};
  std::vector<std::size_t> rows;
  Numbers outputs;
  Numbers slopes;
  Vector x{*backend, model.parameters()};
  Vector g = zeros_like(x);
};

Network named(std::string_view name, std::size_t outputs = 10) {
  return network_named(name, outputs, std::vector<std::size_t>{256, 256});
}

/// Layers that keep the shape, in any order and nesting.
Network random_layers(Random& random, std::size_t channels, int depth) {
  Network layers;
  for (std::size_t count = 1 + random.below(4); count > 0; --count) {
    const std::size_t kind = random.below(depth > 0 ? 5 : 3);
    if (kind == 0)
      layers.emplace_back(Convolution{channels, 1 + 2 * random.below(3), 1, random.below(2) == 0});
    if (kind == 1) layers.emplace_back(Relu{});
    if (kind == 2) layers.emplace_back(BatchNorm{});
    if (kind < 3) continue;
    layers.emplace_back(
        Residual{random_layers(random, channels, depth - 1),
                 kind == 3 ? Network{} : random_layers(random, channels, depth - 1)});
  }
  return layers;
}

TEST(Network, EveryLayerAgreesWithPlainLoopsAndFiniteDifferences) {
  const Convolution first{5};
  const std::vector<Network> networks{
      {Dense{3}},
      {Dense{20}, Relu{}, Dense{1}},
      {Dense{6}, BatchNorm{}, Relu{}, Residual{{Dense{6}, Relu{}}}, Dense{2}},
      {first, Convolution{4, 1}},
      {first, Convolution{4, 5, 3}},
      {first, Convolution{4, 3, 2}, Convolution{3, 1, 2, false}},
      {first, MaxPool{}, MaxPool{}},
      {first, Relu{}, MaxPool{}, BatchNorm{}},
      {first, BatchNorm{}, Relu{}, MaxPool{}, AveragePool{}},
      {MaxPool{}, first, AveragePool{}, Relu{}, Dense{2}}};
  for (std::size_t i = 0; i < networks.size(); ++i) {
    SCOPED_TRACE(i);
    Trial(networks[i], {7, 6, 3}, 4).expect_right();
  }
}

TEST(Network, RandomNetworksAgreeTooOnSeveralThreads) {
  Random random = seeded(9);
  for (int trial = 0; trial < 60; ++trial) {
    SCOPED_TRACE(trial);
    Network layers = random_layers(random, 3, 2);
    layers.emplace_back(Dense{2});
    Trial(layers, {4, 3, 3}, 3, Precision::f64, 1 + trial % 3).expect_right();
  }
}

TEST(Network, ReplayingDroppedValuesChangesNoBit) {
  Random random = seeded(10);
  for (int trial = 0; trial < 100; ++trial) {
    const Network layers = trial == 0 ? named("resnet20") : random_layers(random, 3, 3);
    const Network network{Convolution{3}, Relu{}, Residual{layers, layers}};
    EXPECT_EQ(Trial(network, {4, 3, 3}, 3, Precision::f32, 1, /*replay_size=*/0).g.to_host(),
              Trial(network, {4, 3, 3}, 3, Precision::f32).g.to_host())
        << trial;
  }
}

TEST(Network, TheNamedModelsAgreeToo) {
  Trial(named("cnn", 3), {9, 6, 2}, 2).expect_right();
  Trial(named("resnet20", 3), {5, 6, 2}, 2).expect_right();
}

TEST(Network, TheNamedModelsHavePyTorchsNumbersOfParameters) {
  EXPECT_EQ(make_plan(named("linear"), {28, 28, 1}).parameters, 7850);
  EXPECT_EQ(make_plan(named("mlp"), {28, 28, 1}).parameters, 269'322);
  EXPECT_EQ(make_plan(named("cnn"), {28, 28, 1}).parameters, 421'642);
  EXPECT_EQ(make_plan(named("resnet20"), {32, 32, 3}).parameters, 272'474);
  EXPECT_EQ(make_plan(named("resnet18"), {32, 32, 3}).parameters, 11'173'962);
  EXPECT_EQ(make_plan(named("resnet50"), {32, 32, 3}).parameters, 23'520'842);
}

/// Without kinks, so that rounding cannot put a unit on another side.
Network smooth_network() {
  return {Convolution{32},
          BatchNorm{},
          Residual{{Convolution{32, 3, 1, false}, BatchNorm{}, Convolution{256, 1},
                    Convolution{48, 3, 2}},
                   {Convolution{48, 1, 2}, BatchNorm{}}},
          Convolution{20},
          Dense{16},
          Dense{3}};
}

TEST(Network, LowerPrecisionsAreCloseToDoubleAndRepeatToTheBit) {
  const Shape shape{13, 10, 3};
  const Trial truth(smooth_network(), shape, 21);
  for (const auto& [precision, tolerance] : precisions_under_test()) {
    if (precision == Precision::f64) continue;
    for (const int threads : {1, 3}) {
      const Trial found(smooth_network(), shape, 21, precision, threads);
      EXPECT_LT(relative_error(found.outputs, truth.outputs), tolerance);
      EXPECT_LT(relative_error(found.g.to_host(), truth.g.to_host()), tolerance);
      EXPECT_EQ(Trial(smooth_network(), shape, 21, precision, threads).g.to_host(),
                found.g.to_host());
    }
  }
}

TEST(Network, ConvolutionsOfAnyShapeAreRightInEveryPrecision) {
  const std::vector<std::pair<Shape, Convolution>> cases{
      {{8, 8, 16}, {16}},     {{7, 10, 8}, {24, 3, 2}}, {{8, 5, 24}, {8, 1, 2}},
      {{6, 7, 8}, {8, 5, 3}}, {{2, 1, 64}, {264, 1}},   {{5, 6, 3}, {16}},
      {{4, 4, 8}, {5, 3, 2}}};
  for (const auto& [shape, layer] : cases) {
    SCOPED_TRACE(to_string(shape));
    Trial truth({Convolution{shape.channels, 1}, BatchNorm{}, layer}, shape, 5);
    truth.expect_right();
    for (const auto& [precision, tolerance] : precisions_under_test()) {
      const Trial found(truth.network, shape, 5, precision);
      EXPECT_LT(relative_error(found.outputs, truth.outputs), tolerance);
      EXPECT_LT(relative_error(found.g.to_host(), truth.g.to_host()), tolerance);
    }
  }
}

TEST(Network, AShortBatchGivesTheSamePredictionsInEveryPrecision) {
  const Network network{Convolution{8}, BatchNorm{}, Relu{}, Convolution{8}, Relu{}, MaxPool{}};
  for (const auto& [precision, tolerance] : precisions_under_test()) {
    Trial trial(network, {6, 5, 2}, 7, precision);
    const Vector& statistics = trial.model.statistics();
    trial.model.predict(trial.x, statistics, {trial.inputs, trial.rows}, trial.outputs);
    Numbers last(2 * trial.model.outputs());
    trial.model.predict(trial.x, statistics, {trial.inputs, std::span(trial.rows).last(2)}, last);
    EXPECT_LT(relative_error(last, std::span(trial.outputs).last(last.size())), tolerance);
  }
}

TEST(Network, BatchNormIsRightOverMillionsOfNumbers) {
  Trial trial({BatchNorm{}, Relu{}, AveragePool{}}, {64, 65, 66}, 4);
  EXPECT_THAT(trial.outputs, Pointwise(DoubleNear(1e-9), trial.reference(trial.x.to_host())));
}

TEST(Network, ANaNReachesTheOutputsInEveryPrecision) {
  for (const auto& [precision, tolerance] : precisions_under_test()) {
    Trial trial({Dense{8}, Relu{}, Dense{1}}, {.channels = 8}, 1, precision);
    trial.x.write(Numbers{NAN});
    trial.model.forward(trial.x, {trial.inputs, trial.rows}, trial.outputs);
    EXPECT_TRUE(std::isnan(trial.outputs[0]));
  }
}

TEST(Network, KinksInSinglePrecisionMatchDouble) {
  const Trial truth(named("cnn"), {16, 16, 1}, 12);
  EXPECT_LT(relative_error(Trial(named("cnn"), {16, 16, 1}, 12, Precision::f32).g.to_host(),
                           truth.g.to_host()),
            1e-3);
}

TEST(Network, WideConvolutionsOfRectifiedValuesMatchDouble) {
  const Network network{Relu{}, Convolution{64, 1}, Relu{}, Convolution{128, 3, 2}};
  const Trial truth(network, {9, 8, 40}, 3);
  const Trial found(network, {9, 8, 40}, 3, Precision::f32);
  EXPECT_LT(relative_error(found.outputs, truth.outputs), 1e-5);
  EXPECT_LT(relative_error(found.g.to_host(), truth.g.to_host()), 1e-5);
}

TEST(Network, ASecondPartOfABatchAddsToTheSubgradient) {
  Trial trial(smooth_network(), {8, 8, 3}, 40, Precision::f32);
  Numbers twice = trial.g.to_host();
  for (double& value : twice) value *= 2;
  trial.model.forward(trial.x, {trial.inputs, trial.rows}, trial.outputs);
  trial.model.backward(trial.x, trial.slopes, trial.g, /*add=*/true);
  EXPECT_LT(relative_error(trial.g.to_host(), twice), 1e-6);
}

TEST(Network, BatchesAreScaledMovedAndMirrored) {
  const Samples images{{2, 3, 1}, std::vector<std::uint8_t>{0, 0, 0, 0, 0, 0, 3, 5, 7, 9, 11, 13}};
  const std::vector<std::size_t> rows{1, 1, 1};
  const std::vector<Augmentation> moves{{0, 0, true}, {1, 0, false}, {0, -1, false}};
  Trial same({Convolution{1, 1, 1, false}}, images.shape, 3);
  same.x.write(Numbers{1});
  same.model.forward(same.x, {Inputs(images, {{1}, {2}}), rows, moves}, same.outputs);
  const double black = -0.5;
  EXPECT_EQ(same.outputs,
            (Numbers{3, 2, 1, 6, 5, 4, black, black, black, 1, 2, 3, 2, 3, black, 5, 6, black}));
}

TEST(Network, BatchNormKeepsRunningStatisticsAndPredictsWithThem) {
  Trial trial({BatchNorm{}}, {}, 2);
  const Numbers& z = std::get<Numbers>(trial.samples.values);
  const double mean = 0.1 * (z[0] + z[1]) / 2;
  const double variance = 0.9 + 0.1 * std::pow(z[0] - z[1], 2) / 2;
  EXPECT_THAT(trial.model.statistics().to_host(), Pointwise(DoubleNear(1e-12), {mean, variance}));
  trial.model.predict(trial.x, trial.model.statistics(), {trial.inputs, trial.rows}, trial.outputs);
  const Numbers x = trial.x.to_host();
  EXPECT_NEAR(trial.outputs[1], x[0] * (z[1] - mean) / std::sqrt(variance + 1e-5) + x[1], 1e-12);
}

TEST(Network, ABatchOfOneSinglePixelStaysFinite) {
  const Trial trial(named("resnet20"), {2, 2, 1}, 1, Precision::f32);
  EXPECT_TRUE(std::isfinite(norm(trial.g)));
}

TEST(Network, TheArenaHoldsThreeTensorsPerBlockAndReusesSpaceForGradients) {
  const std::size_t stored =
      32 * 32 * (3 + 16) + 3 * 3 * (32 * 32 * 16 + 16 * 16 * 32 + 8 * 8 * 64);
  EXPECT_LT(lay_out(make_plan(named("resnet20"), {32, 32, 3}), 128).size, 128 * stored * 12 / 10);
}

TEST(Network, ReplaysSaveOverAQuarterOfResNet50sArena) {
  const Plan plan = make_plan(named("resnet50"), {32, 32, 3});
  EXPECT_LT(lay_out(plan, 128).size, lay_out(replaying(plan, SIZE_MAX), 128).size * 3 / 4);
}

TEST(Network, ALargeBatchGoesInEvenParts) {
  const Plan plan = make_plan(named("mlp"), {28, 28, 1});
  EXPECT_EQ(samples_at_once(plan, 1), 64);
  EXPECT_EQ(samples_at_once(plan, 383), 383);
  EXPECT_EQ(samples_at_once(plan, 384), 192);
  EXPECT_EQ(samples_at_once(plan, 3001), 251);
}

TEST(Network, NetworksThatDoNotFitAreRefused) {
  EXPECT_THAT(message_of([] { make_plan(named("cnn"), {.channels = 9}); }),
              HasSubstr("needs images"));
  EXPECT_THAT(message_of([] { make_plan(named("cnn"), {3, 3, 1}); }), HasSubstr("too small"));
  EXPECT_THAT(message_of([] { make_plan({Residual{{Convolution{2}}}}, {3, 3, 1}); }),
              HasSubstr("3x3x2"));
  EXPECT_THAT(message_of([] { make_plan({Convolution{2, 4}}, {3, 3, 1}); }), HasSubstr("odd side"));
  EXPECT_THAT(message_of([] { make_plan(named("resnet20"), {3, 32, 32}); }),
              HasSubstr("channels come last"));
  EXPECT_THAT(message_of([] { make_plan({Relu{}}, {}); }), HasSubstr("no parameters"));
}

}  // namespace
}  // namespace dunlin::test
