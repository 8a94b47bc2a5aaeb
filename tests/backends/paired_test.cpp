#include "backends/cpu/kernels/paired_kernels.hpp"
#include "backends/cpu/memory.hpp"
#include "support/testing.hpp"

#include <cmath>

namespace dunlin::test {
namespace {

using Floats = std::vector<float>;

/// Lines whose sizes range from 1e-15 to 1e15. Some are zeros, and some as a ReLU leaves them.
Floats uneven_lines(std::size_t lines, std::size_t length, Random& random) {
  Floats values;
  for (std::size_t i = 0; i < lines; ++i) {
    const double size = random.below(8) == 0 ? 0 : std::pow(10, 30 * random.uniform() - 15);
    const double floor = random.below(2) == 0 ? 0 : -HUGE_VAL;
    for (const double value : normals(length, random)) {
      values.push_back(static_cast<float>(size * std::max(value, floor)));
    }
  }
  return values;
}

Floats transposed(const Floats& values, std::size_t rows) {
  const std::size_t columns = values.size() / rows;
  Floats result(values.size());
  for (std::size_t i = 0; i < values.size(); ++i)
    result[i % columns * rows + i / columns] = values[i];
  return result;
}

void multiply_paired(const cpu::Product<float>& product) {
  cpu::Scratch scratch;
  cpu::Lookahead lookahead;
  auto* workspace = scratch.array<float>(cpu::PairedKernels::workspace_size);
  cpu::paired_kernels().multiply(product, workspace, lookahead);
}

double dot(const float* a, const float* b, std::size_t size) {
  double sum = 0;
  for (std::size_t i = 0; i < size; ++i) sum += static_cast<double>(a[i]) * b[i];
  return sum;
}

TEST(CpuPairedProducts, EachErrorIsSmallBesideItsOwnRowAndColumn) {
  Random random = seeded(11);
  for (int trial = 0; trial < 40; ++trial) {
    const bool by_rows = trial % 2 == 0;
    const std::size_t m = by_rows ? 1 + random.below(40) : 16 * (1 + random.below(3));
    const std::size_t k = by_rows ? 16 * (1 + random.below(55)) : 1 + random.below(trial * 25);
    const std::size_t n = 32 * (1 + random.below(15));
    const Floats rows = uneven_lines(m, k, random);
    const Floats columns = uneven_lines(n, k, random);
    const Floats a = by_rows ? rows : transposed(rows, m);
    const Floats b = transposed(columns, n);
    Floats c(m * n, NAN);
    cpu::Product<float> product{
        by_rows ? cpu::operand(a.data(), m, k) : cpu::operand(a.data(), k, m).transposed(),
        cpu::operand(b.data(), k, n),
        {c.data(), m, n}};
    multiply_paired(product);
    product.add = true;
    multiply_paired(product);
    for (std::size_t i = 0; i < c.size(); ++i) {
      const float* row = &rows[i / n * k];
      const float* column = &columns[i % n * k];
      const double size = std::sqrt(dot(row, row, k) * dot(column, column, k));
      ASSERT_NEAR(c[i] / 2, dot(row, column, k), 1e-6 * size) << m << "x" << k << "x" << n;
    }
  }
}

TEST(CpuPairedProducts, ANanOrAnInfinityIsNotLost) {
  for (const float bad : {NAN, INFINITY}) {
    for (std::size_t place = 0; place < 32; ++place) {
      Floats a(32);
      a[place] = bad;
      const Floats b(a.size() * 32, 1);
      Floats c(32);
      multiply_paired({cpu::operand<float>(a.data(), 1, 32),
                       cpu::operand(b.data(), 32, 32),
                       {c.data(), 1, 32}});
      EXPECT_FALSE(std::isfinite(c[0]));
    }
  }
}

}  // namespace
}  // namespace dunlin::test
