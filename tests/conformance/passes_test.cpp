#include "conformance/device_under_test.hpp"

namespace dunlin::test {
namespace {

using dictionary::CodeSums;

/// Multiples of 1/8, so that codes are exact in any precision and none falls near a threshold.
Numbers eighths(std::size_t count, Random& random) {
  Numbers values = normals(count, random);
  for (double& value : values) value = std::round(8 * value) / 8;
  return values;
}

Numbers plain_l4_gradient(const Numbers& samples, Range rows, const Numbers& a, std::size_t n) {
  Numbers g(n * n);
  for (std::size_t row = rows.first; row < rows.end(); ++row) {
    const double* y = &samples[row * n];
    for (std::size_t i = 0; i < n; ++i) {
      const double code = std::inner_product(y, y + n, &a[i * n], 0.0);
      for (std::size_t j = 0; j < n; ++j) g[i * n + j] += code * code * code * y[j];
    }
  }
  return g;
}

Numbers plain_code_sums(const Numbers& samples, Range rows, const Numbers& coder, std::size_t n) {
  Numbers sums(CodeSums::rows(n, /*with_gram=*/true) * n);
  Numbers kept(n);
  for (std::size_t row = rows.first; row < rows.end(); ++row) {
    const double* y = &samples[row * n];
    for (std::size_t j = 0; j < n; ++j) {
      double code = coder[n * n + j];
      for (std::size_t i = 0; i < n; ++i) code += y[i] * coder[i * n + j];
      const bool dropped = std::abs(code) < coder[(n + 1) * n + j];
      kept[j] = dropped ? 0 : code;
      sums[(dropped ? CodeSums::dropped : CodeSums::kept) * n + j] += code;
      sums[CodeSums::dropped_length * n + j] += dropped ? std::abs(code) : 0;
      sums[CodeSums::dropped_count * n + j] += dropped ? 1 : 0;
    }
    for (std::size_t i = 0; i < n * n; ++i) {
      sums[CodeSums::products * n + i] += kept[i / n] * y[i % n];
      sums[(CodeSums::products + n) * n + i] += kept[i / n] * kept[i % n];
    }
  }
  return sums;
}

TEST(SamplePasses, BothEqualPlainLoopsOnAnyRows) {
  const std::vector<std::pair<std::size_t, Range>> cases{
      {1, {0, 5}}, {7, {3, 0}}, {3, {1, 70'001}}, {16, {0, 256}}, {45, {2, 301}}};
  Random random = seeded(13);
  for (const auto& [precision, tolerance] : precisions_under_test()) {
    const auto device = device_under_test(precision, 2);
    for (const auto& [n, rows] : cases) {
      SCOPED_TRACE(n);
      const Numbers y = eighths((rows.end() + 1) * n, random);
      Numbers coder = eighths((n + 2) * n, random);
      for (double& threshold : std::span(coder).last(n)) threshold = std::abs(threshold) + 0x1p-7;
      const Vector samples = filled(*device, y);
      const Vector on_device = filled(*device, coder);
      const auto passes = device->make_sample_passes(n);
      Vector g = filled(*device, Numbers(n * n, 9));
      passes->l4_gradient(samples, rows, on_device.part({0, n * n}), g);
      EXPECT_LT(relative_error(g.to_host(), plain_l4_gradient(y, rows, coder, n)), 10 * tolerance);
      Numbers truth = plain_code_sums(y, rows, coder, n);
      for (const bool with_gram : {true, false}) {
        truth.resize(CodeSums::rows(n, with_gram) * n);
        Vector sums = filled(*device, Numbers(truth.size(), 9));
        passes->code_sums(samples, rows, on_device, sums);
        EXPECT_LT(relative_error(sums.to_host(), truth), 10 * tolerance);
      }
    }
  }
}

}  // namespace
}  // namespace dunlin::test
