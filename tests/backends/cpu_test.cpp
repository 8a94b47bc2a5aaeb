#include "backends/backend.hpp"
#include "backends/cpu/kernels/skipping_kernels.hpp"
#include "backends/cpu/linear_map.hpp"
#include "data/statistics.hpp"
#include "support/testing.hpp"

#include <deque>

namespace dunlin::test {
namespace {

template <class T>
Numbers plain_product(const cpu::Product<T>& p) {
  const std::size_t n = p.c.columns;
  Numbers truth(p.c.rows * n);
  for (std::size_t i = 0; i < truth.size(); ++i) {
    truth[i] = p.add ? p.c.data[i / n * p.c.row_step + i % n] : 0;
    for (std::size_t j = 0; j < p.a.columns; ++j) {
      truth[i] += static_cast<double>(p.a.data[i / n * p.a.row_step + j * p.a.column_step]) *
                  p.b.data[j * p.b.row_step + i % n * p.b.column_step];
    }
  }
  return truth;
}

template <class T = float>
double product_error(cpu::Team& team, Random& random) {
  const std::size_t m = 1 + random.below(random.below(8) == 0 ? 500 : 40);
  const std::size_t n = random.below(2) == 0 ? 16 * (1 + random.below(12)) : 1 + random.below(70);
  const std::size_t k = random.below(4) == 0 ? 256 * (1 + random.below(2)) : 1 + random.below(300);
  const auto draw = [&](std::size_t size) {
    const Numbers values = normals(size, random);
    return std::vector<T>(values.begin(), values.end());
  };
  const auto view = [&](const std::vector<T>& values, std::size_t rows, std::size_t columns) {
    return random.below(2) == 0 ? cpu::operand(values.data(), rows, columns)
                                : cpu::operand(values.data(), columns, rows).transposed();
  };
  const auto left = draw(m * k);
  const auto right = draw(k * n);
  auto c = draw(m * n);
  const cpu::Product<T> p{
      view(left, m, k), view(right, k, n), {c.data(), m, n}, random.below(2) == 0};
  const Numbers truth = plain_product(p);
  team.multiply(p);
  return relative_error(Numbers(c.begin(), c.end()), truth);
}

TEST(CpuProducts, AnyShapeAndLayoutEqualsPlainLoops) {
  Random random = seeded(5);
  Background background;
  cpu::Team team(2, Precision::f32, background);
  for (int trial = 0; trial < 150; ++trial) EXPECT_LT(product_error(team, random), 2e-6) << trial;
  cpu::Team exact(2, Precision::f64, background);
  for (int trial = 0; trial < 150; ++trial) {
    EXPECT_LT(product_error<double>(exact, random), 1e-14) << trial;
  }
}

TEST(CpuProducts, SkippingTheBackgroundEqualsPlainLoopsAtAnyDensity) {
  Random random = seeded(14);
  cpu::Multiplier multiplier(Precision::f32);
  for (int trial = 0; trial < 120; ++trial) {
    const std::size_t m = 1 + random.below(trial % 8 == 0 ? 800 : 40);
    const std::size_t n = trial % 3 == 1 ? 8 * (1 + trial / 3) : 1 + random.below(250);
    const std::size_t k = 1 + random.below(trial % 8 == 1 ? 800 : 140);
    const double density = trial % 5 / 4.0;
    const float background = trial % 40 >= 20 ? -0.8F : 0;
    // Each matrix is a part of a wider one, whose other entries must be neither read nor written.
    std::deque<std::vector<float>> stores;
    const auto draw = [&](std::size_t rows, std::size_t columns, double share) {
      const std::size_t step = columns + random.below(3);
      auto& values = stores.emplace_back(rows * step, NAN);
      for (std::size_t i = 0; i < values.size(); ++i) {
        if (i % step >= columns) continue;
        values[i] = random.uniform() < share ? static_cast<float>(random.normal()) : background;
      }
      return cpu::Matrix<float>{values.data(), rows, columns, step};
    };
    const auto operand = [&](std::size_t rows, std::size_t columns, double share) {
      const auto drawn = random.below(2) == 0 ? draw(rows, columns, share)
                                              : draw(columns, rows, share).transposed();
      return cpu::Matrix<const float>{drawn.data, rows, columns, drawn.row_step, drawn.column_step};
    };
    const cpu::Product<float> p{operand(m, k, density), operand(k, n, 1), draw(m, n, 1),
                                trial % 2 == 0, background};
    const Numbers truth = plain_product(p);
    constexpr std::size_t size = cpu::SkippingKernels::workspace_size;
    auto* workspace = multiplier.copies().array<float>(size);
    std::fill_n(workspace, size, NAN);
    cpu::skipping_kernels().multiply(p, workspace, multiplier.lookahead());
    std::vector<float>& c = stores.back();
    std::erase_if(c, [](float value) { return std::isnan(value); });
    EXPECT_THAT(Numbers(c.begin(), c.end()), Pointwise(DoubleNear(3e-4), truth)) << trial;
  }
}

TEST(Crew, DoesEachJobOnceAndPassesFailuresOn) {
  Random random = seeded(15);
  cpu::Crew crew(4);
  for (int trial = 0; trial < 3000; ++trial) {
    // Helpers are met spinning, yielding and asleep.
    if (trial % 100 == 0) std::this_thread::sleep_for(std::chrono::microseconds(2 * trial));
    std::vector<int> calls(1 + random.below(5));
    const std::size_t failing = random.below(50);
    const auto run = [&] {
      crew.run(calls.size(), [&](std::size_t index) {
        if (trial % 16 == 0) std::this_thread::sleep_for(std::chrono::microseconds(100));
        ++calls[index];
        if (index == failing) throw Error(Status::failed, "a job failed");
      });
    };
    if (failing < calls.size()) {
      EXPECT_THAT(message_of(run, Status::failed), HasSubstr("a job failed"));
    } else {
      run();
    }
    ASSERT_THAT(calls, testing::Each(1)) << trial;
  }
}

TEST(CpuProducts, Bf16RoundsTheOperandsOrIsRefused) {
  if (!cpu::has_bf16()) {
    EXPECT_THAT(message_of([] { make_backend("cpu", Precision::bf16, 1); }),
                HasSubstr("needs a processor"));
    return;
  }
  Random random = seeded(6);
  Background background;
  cpu::Team team(2, Precision::bf16, background);
  for (int trial = 0; trial < 60; ++trial) {
    EXPECT_THAT(product_error(team, random), AllOf(testing::Gt(1e-5), testing::Lt(1e-2))) << trial;
  }
}

/// The output, the input's gradient and the weights' gradient.
template <class T>
std::array<Numbers, 3> run_map(const cpu::LinearMap<T>& map, const nn::Operation& op,
                               std::size_t images) {
  Random random = seeded(7);
  const auto draw = [&](std::size_t size) {
    const Numbers values = normals(size + cpu::cache_line, random);
    return std::vector<T>(values.begin(), values.end());
  };
  const auto weights = draw(op.weights.size);
  const auto in = draw(images * op.in.shape.size());
  const auto of_out = draw(images * op.mapped.size());
  std::vector<T> out(images * op.mapped.size());
  std::vector<T> of_in(images * op.in.shape.size());
  std::vector<T> form(map.form_size());
  std::vector<T> g(op.weights.size);
  Background background;
  cpu::Team team(1, sizeof(T) == sizeof(float) ? Precision::f32 : Precision::f64, background);
  team.alone([&](cpu::Worker& worker) {
    map.forward(worker, images, map.forward_weights(team, weights.data()), in.data(), out.data());
    map.backward(worker, {images, map.backward_weights(team, weights.data()), in.data(),
                          of_out.data(), of_in.data(), form.data()});
  });
  map.store_gradient(team, form.data(), g.data(), false);
  return {{{out.begin(), out.end()}, {of_in.begin(), of_in.end()}, {g.begin(), g.end()}}};
}

TEST(CpuWinograd, AllThreePassesAreCloseToTheDirectFormInDouble) {
  const std::vector<std::pair<Shape, std::size_t>> cases{
      {{32, 32, 16}, 16}, {{14, 14, 32}, 64}, {{4, 4, 256}, 128},  {{7, 13, 21}, 9},
      {{1, 2, 3}, 5},     {{45, 38, 8}, 24},  {{28, 28, 128}, 128}};
  for (const auto& [shape, outputs] : cases) {
    const nn::Operation op = nn::make_plan({nn::Convolution{outputs}}, shape).operations[0];
    const auto truth = run_map(*cpu::make_direct_convolution<double>(op), op, 3);
    const auto found = run_map(*cpu::make_winograd_convolution(op), op, 3);
    for (int pass = 0; pass < 3; ++pass) {
      EXPECT_LT(relative_error(found[pass], truth[pass]), 3e-6)
          << to_string(shape) << ", pass " << pass;
    }
  }
}

TEST(CpuBf16Convolution, AllThreePassesAreCloseToTheDirectFormInWholeAndShortChunks) {
  if (!cpu::has_bf16()) GTEST_SKIP() << "this processor has no bf16";
  Background background;
  cpu::Team team(1, Precision::bf16, background);
  const std::vector<std::pair<Shape, nn::Convolution>> cases{{{14, 14, 32}, {64}},
                                                             {{7, 6, 21}, {9, 3, 2}},
                                                             {{8, 8, 16}, {32, 1, 2}},
                                                             {{1, 1, 64}, {48, 1}},
                                                             {{1, 1, 32}, {32}}};
  for (const auto& [shape, layer] : cases) {
    nn::Operation op =
        nn::make_plan({layer}, {shape.height, shape.width + 1, shape.channels}).operations[0];
    op.in.shape = shape;
    op.mapped.width = ceil_div(shape.width, layer.stride);
    const auto map = cpu::make_bf16_convolution(team, op, 64);
    for (const std::size_t images : {map->chunk(), std::size_t{1}}) {
      const auto truth = run_map(*cpu::make_direct_convolution<double>(op), op, images);
      const auto found = run_map(*map, op, images);
      for (int pass = 0; pass < 3; ++pass) {
        EXPECT_LT(relative_error(found[pass], truth[pass]), 5e-3)
            << to_string(shape) << ", pass " << pass;
      }
    }
  }
}

}  // namespace
}  // namespace dunlin::test
