#include "conformance/device_under_test.hpp"

namespace dunlin::test {
namespace {

TEST(Vectors, ExpressionsEqualPlainLoopsAtAnyLength) {
  Random random = seeded(4);
  const ChunkMap square = [](std::span<double> chunk) {
    for (double& value : chunk) value *= value;
  };
  for (const Precision precision : {Precision::f32, Precision::f64}) {
    const auto device = device_under_test(precision, 3);
    for (const std::size_t size : {1, 3, 17, 64, 1029, 40'007}) {
      const Numbers a = normals(size, random);
      const Numbers b = normals(size, random);
      Numbers truth(size);
      for (std::size_t i = 0; i < size; ++i)
        truth[i] = 2 * a[i] - std::copysign(0.5, b[i]) + b[i] * b[i];
      Vector x = filled(*device, a);
      const Vector y = filled(*device, b);
      x = 2 * x - 0.5 * sign(y);
      x = x + mapped(y, square);
      const double tolerance = precision == Precision::f32 ? 1e-6 : 1e-14;
      EXPECT_LT(relative_error(x.to_host(), truth), tolerance) << size;
      EXPECT_NEAR(
          relative_error(Numbers{norm(x)}, Numbers{std::sqrt(std::inner_product(
                                               truth.begin(), truth.end(), truth.begin(), 0.0))}),
          0, tolerance);
    }
  }
}

TEST(Vectors, SignKeepsZeroAndShowsNaN) {
  const auto device = device_under_test(Precision::f32);
  Vector z = filled(*device, {0, -3, 1e-30, NAN});
  z = sign(z);
  EXPECT_THAT(z.to_host(), ElementsAre(0, -1, 1, testing::IsNan()));
}

TEST(Vectors, PenaltiesTouchOnlyTheirRange) {
  const auto device = device_under_test(Precision::f64);
  Vector g = filled(*device, {1, 1, 1, 1});
  EXPECT_EQ(device->add_penalty(filled(*device, {9, -2, 0, 9}), {1, 2}, {0.5, 3}, g), 7);
  EXPECT_THAT(g.to_host(), ElementsAre(1, -5.5, 1, 1));
  const std::vector<Range> ranges{{0, 1}, {2, 0}, {2, 2}};
  EXPECT_EQ(device->add_penalties(filled(*device, {1, 9, -2, 3}), ranges, {.l1 = 2}, g), 12);
  EXPECT_THAT(g.to_host(), ElementsAre(3, -5.5, -1, 3));
}

TEST(Vectors, PenaltiesTakeAnyNumberOfRangesInAnyOrder) {
  const auto device = device_under_test(Precision::f64);
  Random random = seeded(13);
  const Numbers x = normals(3000, random);
  std::vector<Range> ranges(150);
  for (std::size_t i = 0; i < ranges.size(); ++i) ranges[i] = {20 * i, random.below(21)};
  ranges.insert(ranges.end(), {{5, 1000}, {0, 10}});
  Numbers truth(x.size());
  double value = 0;
  for (const Range range : ranges) {
    for (std::size_t i = range.first; i < range.end(); ++i) {
      truth[i] += 2 * x[i];
      value += x[i] * x[i];
    }
  }
  Vector g(*device, x.size());
  EXPECT_NEAR(device->add_penalties(filled(*device, x), ranges, {.l2 = 2}, g), value, 1e-9);
  EXPECT_LT(relative_error(g.to_host(), truth), 1e-15);
}

TEST(Vectors, StartAsZerosAndKeepWhatIsWrittenAnywhere) {
  const auto device = device_under_test(Precision::f64);
  Random random = seeded(11);
  Numbers values = normals(1'200'001, random);
  Vector z(*device, values.size() + 3);
  z.write(values, 2);
  values.insert(values.begin(), 2, 0);
  values.push_back(0);
  EXPECT_TRUE(z.to_host() == values);
  EXPECT_EQ(z.part({7, 1}).to_host()[0], values[7]);
  Vector none(*device, 0);
  none = 2 * none;
  EXPECT_EQ(norm(none), 0);
}

TEST(Vectors, MixingWithAnyDegreeAndAdamsTermsEqualPlainLoops) {
  constexpr std::size_t size = 1031;
  const auto device = device_under_test(Precision::f64);
  const ChunkMap halve = [](std::span<double> chunk) {
    for (double& value : chunk) value /= 2;
  };
  Random random = seeded(12);
  for (const std::size_t degree : {0, 2, 28, 29, 70}) {
    const Numbers a = normals(size, random);
    const Numbers b = normals(size, random);
    const Numbers weights = normals(degree, random);
    const Numbers copies = normals(degree * size, random);
    Numbers truth(size);
    for (std::size_t i = 0; i < size; ++i) {
      truth[i] = 3 * 0.7 * a[i] + a[i] / (std::abs(b[i]) + 0.1) + b[i] / 2 - a[i] / 2;
      for (std::size_t j = 0; j < degree; ++j)
        truth[i] += 3 * weights[j] * (copies[j * size + i] - a[i]);
    }
    Vector x = filled(*device, a);
    const Vector y = filled(*device, b);
    const Vector inbox = filled(*device, copies);
    Vector squares = zeros_like(y);
    squares = square(y);
    x = 3 * Expression({.kind = Term::Kind::mixed, .z = &x, .inbox = {&inbox, weights, 0.7}}) +
        over_root(x, squares, 0.1) + mapped(y, halve) - mapped(x, halve);
    EXPECT_LT(relative_error(x.to_host(), truth), 1e-14) << degree;
  }
}

TEST(Vectors, ANormIsFiniteOnlyIfEveryElementIs) {
  const auto device = device_under_test(Precision::f32);
  Vector z = filled(*device, Numbers(5000, 0x1p100));
  EXPECT_DOUBLE_EQ(norm(z), 0x1p100 * std::sqrt(5000));
  z.write(Numbers{NAN}, 4321);
  EXPECT_TRUE(std::isnan(norm(z)));
}

}  // namespace
}  // namespace dunlin::test
