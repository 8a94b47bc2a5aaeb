#include <dunlin/api/denoising.hpp>

#include "dictionary/noise.hpp"
#include "support/testing.hpp"

namespace dunlin::test {
namespace {

/// Slanted stripes beside a ramp.
Image scene(Shape shape, bool deep, double sigma) {
  Image image{shape, deep, {}};
  Random random = seeded(0);
  for (std::size_t i = 0; i < shape.size(); ++i) {
    const std::size_t x = i / shape.channels % shape.width;
    const std::size_t y = i / shape.channels / shape.width;
    const double level =
        x < shape.width / 2
            ? 0.5 + 0.2 * std::sin(0.7 * static_cast<double>(x + 2 * y + i % shape.channels))
            : 0.3 + 0.004 * static_cast<double>(y);
    image.values.push_back(static_cast<std::uint16_t>(
        std::clamp(image.white() * (level + sigma * random.normal()) + 0.5, 0.0, image.white())));
  }
  return image;
}

double distance(const Image& a, const Image& b) {
  double squares = 0;
  for (std::size_t i = 0; i < b.values.size(); ++i)
    squares += std::pow(a.values.at(i) - b.values[i], 2);
  return std::sqrt(squares / static_cast<double>(b.values.size())) / b.white();
}

TEST(AgentsDenoising, ItFindsTheNoiseAndRemovesMostOfIt) {
  Agent agent(MPI_COMM_WORLD, {.topology = "one-peer"});
  for (const auto& [shape, deep] : {std::pair{Shape{110, 111, 1}, true}, {{60, 70, 3}, false}}) {
    if (shape.channels == 3 && agent.comm().size() > 2) continue;
    const Image clean = scene(shape, deep, 0);
    const DenoiseResult result = denoise(agent, scene(shape, deep, 0.08));
    EXPECT_NEAR(result.sigma / clean.white(), 0.08, 0.005);
    if (agent.comm().is_root()) {
      EXPECT_LT(distance(result.image, clean), 0.08 / 3);
    }
  }
}

TEST(AgentsDenoising, WithoutNoiseAnImageOfAnySizeStays) {
  Agent agent(MPI_COMM_WORLD, {.threads = 2});
  for (const Shape shape : {Shape{1, 1, 1}, {3, 40, 3}, {20, 5, 1}, {9, 1100, 1}}) {
    const Image image = scene(shape, true, 0.1);
    const DenoiseResult result = denoise(agent, image, 0);
    if (agent.comm().is_root()) {
      EXPECT_LT(distance(result.image, image), 1e-5) << to_string(shape);
    }
  }
}

TEST(AgentsDenoising, NoiseIsMeasuredThroughClippingAndNeedsEnoughPatches) {
  Agent agent(MPI_COMM_WORLD);
  Image black{{70, 70, 1}, false, {}};
  Random random = seeded(0);
  while (black.values.size() < black.shape.size())
    black.values.push_back(static_cast<std::uint16_t>(std::max(25 * random.normal() + 0.5, 0.0)));
  EXPECT_NEAR(denoise(agent, black).sigma, 25, 1.5);
  EXPECT_THAT(message_of([&] { denoise(agent, scene({20, 20, 3}, false, 0.1)); }),
              HasSubstr("give --sigma"));
}

TEST(AgentsDenoising, FlatPartsDoNotHideTheNoise) {
  Agent agent(MPI_COMM_WORLD);
  Image image = scene({130, 48, 1}, false, 0.1);
  std::ranges::fill(std::span(image.values).subspan(image.values.size() / 3), 255);
  EXPECT_NEAR(denoise(agent, image).sigma, 25.5, 2);
  std::ranges::fill(image.values, 100);
  EXPECT_EQ(denoise(agent, image).sigma, 0);
}

TEST(Unclipper, ItInvertsTheMeanOfClippedNoise) {
  const dictionary::Unclipper unclip(25, 255);
  Random random = seeded(0);
  for (const double value : {0, 10, 128, 250}) {
    double mean = 0;
    for (int i = 0; i < 100'000; ++i)
      mean += std::clamp(value + 25 * random.normal(), 0.0, 255.0) / 1e5;
    EXPECT_EQ(unclip(static_cast<float>(mean)), value);
  }
}

}  // namespace
}  // namespace dunlin::test
