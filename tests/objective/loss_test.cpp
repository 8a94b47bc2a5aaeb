#include <dunlin/objective/loss.hpp>

#include "support/testing.hpp"

namespace dunlin::test {
namespace {

/// The value, then the slopes.
Numbers evaluate(std::string_view name, const Numbers& outputs, double target) {
  Numbers result(outputs.size() + 1);
  result[0] = loss_named(name).evaluate(outputs, target, std::span(result).subspan(1));
  return result;
}

TEST(Loss, ValuesAndKinksAreThoseOfTheDefinitions) {
  EXPECT_THAT(evaluate("cross-entropy", {1000, 1000}, 1),
              Pointwise(DoubleNear(1e-12), {std::log(2), 0.5, -0.5}));
  EXPECT_THAT(evaluate("hinge", {0.25}, 0), ElementsAre(1.25, 1));
  EXPECT_THAT(evaluate("hinge", {1}, 1), ElementsAre(0, 0));
  EXPECT_THAT(evaluate("hinge", {1, 2, 3}, 1), ElementsAre(2, 0, -1, 1));
  EXPECT_THAT(evaluate("squared", {5}, 2), ElementsAre(4.5, 3));
  EXPECT_THAT(evaluate("absolute", {-1}, 2), ElementsAre(3, -1));
  EXPECT_THAT(evaluate("absolute", {2}, 2), ElementsAre(0, 0));
  EXPECT_THAT(evaluate("quantile:0.75", {0}, 2), ElementsAre(1.5, -0.75));
  EXPECT_THAT(evaluate("quantile:0.75", {4}, 2), ElementsAre(0.5, 0.25));
  EXPECT_THAT(message_of([] { loss_named("quantile:1"); }), HasSubstr("0 < Q < 1"));
}

TEST(Loss, SlopesAgreeWithFiniteDifferences) {
  Random random = seeded(2);
  const std::vector<std::pair<std::string, std::size_t>> cases{
      {"cross-entropy", 5}, {"hinge", 1},    {"hinge", 4},
      {"squared", 1},       {"absolute", 1}, {"quantile:0.2", 1}};
  for (const auto& [name, width] : cases) {
    for (int trial = 0; trial < 50; ++trial) {
      const Numbers outputs = normals(width, random);
      const auto target = static_cast<double>(random.below(2));
      const Numbers here = evaluate(name, outputs, target);
      for (std::size_t j = 0; j < width; ++j) {
        Numbers moved = outputs;
        moved[j] += 1e-7;
        EXPECT_NEAR((evaluate(name, moved, target)[0] - here[0]) / 1e-7, here[j + 1], 1e-6) << name;
      }
    }
  }
}

}  // namespace
}  // namespace dunlin::test
