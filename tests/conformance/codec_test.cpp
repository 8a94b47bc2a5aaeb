#include "conformance/device_under_test.hpp"

namespace dunlin::test {
namespace {

/// Twice what a message of the values stands for.
Numbers twice_decoded(Codec codec, const Numbers& values, Precision precision) {
  const auto device = device_under_test(precision, 2);
  const Vector z = filled(*device, values);
  std::vector<std::uint32_t> message(codec.words(values.size()), 0xdeadbeef);
  device->encode(codec, z, message);
  Vector sum = zeros_like(z);
  device->add_decoded(codec, message, 3, sum);
  device->add_decoded(codec, message, -1, sum);
  return sum.to_host();
}

TEST(Codecs, EachIsItsDefinition) {
  Random random = seeded(0);
  for (const std::size_t size : {1, 2, 31, 33, 4096, 4097, 40'001}) {
    Numbers values = normals(size, random);
    for (double& value : values) value = std::round(value * 4096) / 4096;
    Numbers rounded(size);
    Numbers signs(size);
    for (std::size_t i = 0; i < size; ++i) {
      const double unit = std::ldexp(1.0, std::ilogb(values[i] + 1e-30) - 7);
      rounded[i] = 2 * unit * std::nearbyint(values[i] / unit);
    }
    for (std::size_t first = 0; first < size; first += Codec::sign_block) {
      const Range block = Range{0, size}.piece(first, Codec::sign_block);
      double mean = 0;
      for (std::size_t i = first; i < block.end(); ++i)
        mean += std::abs(values[i]) / static_cast<double>(block.size);
      for (std::size_t i = first; i < block.end(); ++i)
        signs[i] = values[i] < 0 ? -2 * mean : 2 * mean;
    }
    std::vector<std::size_t> order(size);
    std::iota(order.begin(), order.end(), 0);
    std::stable_sort(order.begin(), order.end(),
                     [&](auto a, auto b) { return std::abs(values[a]) > std::abs(values[b]); });
    for (const Precision precision : {Precision::f32, Precision::f64}) {
      EXPECT_EQ(twice_decoded({Codec::Kind::bf16}, values, precision), rounded) << size;
      EXPECT_LT(relative_error(twice_decoded({Codec::Kind::sign}, values, precision), signs), 1e-5);
      for (const std::size_t kept : {std::size_t{1}, size / 3 + 1, size}) {
        Numbers largest(size);
        for (std::size_t i = 0; i < kept; ++i) largest[order[i]] = 2 * values[order[i]];
        EXPECT_EQ(twice_decoded({Codec::Kind::top_k, kept}, values, precision), largest) << size;
      }
    }
  }
  EXPECT_EQ(twice_decoded({Codec::Kind::top_k, 3}, Numbers(9), Precision::f32), Numbers(9));
}

TEST(Codecs, TheLargestAreFoundWhereASampleWouldMislead) {
  for (std::size_t period = 2; period <= 64; ++period) {
    Numbers values(100 * period);
    for (std::size_t i = 0; i < values.size(); ++i) values[i] = i % period == 0 ? 8 : 1;
    const Numbers kept = twice_decoded({Codec::Kind::top_k, 150}, values, Precision::f32);
    EXPECT_EQ(std::ranges::count(kept, 16), 100) << period;
    EXPECT_EQ(std::ranges::count(kept, 2), 50) << period;
  }
}

}  // namespace
}  // namespace dunlin::test
