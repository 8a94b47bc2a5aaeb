// What a host program relies on: its messages and its settings are its own, and nothing hangs.

#include <dunlin/dunlin.hpp>

#include "support/testing.hpp"

#include <cblas.h>
#include <omp.h>
#include <xmmintrin.h>

namespace dunlin::test {
namespace {

Samples noise_samples(std::size_t features, int rank) {
  Random random = seeded(rank);
  return {.shape = {1, 1, features},
          .values = normals(40 * features, random),
          .targets = normals(40, random)};
}

// The host listens on the solver's own communicator for any message at all, while it steps the
// solver of its half, another of all ranks, and passes a token round the world.
TEST(AgentsGuest, SolversOnSplitCommunicatorsLeaveTheHostsMessagesAlone) {
  Agent everyone(MPI_COMM_WORLD);
  const int rank = everyone.comm().rank();
  const int d = everyone.comm().size();
  MPI_Comm half = MPI_COMM_NULL;
  MPI_Comm_split(MPI_COMM_WORLD, rank % 2, 0, &half);
  int letter = 0;
  MPI_Request listening = MPI_REQUEST_NULL;
  MPI_Irecv(&letter, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, half, &listening);
  Agent some(half, {.topology = "complete"});
  Stepper of_half(some, {.method = "dsgd-t"});
  Stepper of_all(everyone);
  Numbers x(1 + rank % 2);
  Numbers y{1.0 * rank};
  int token = rank;
  constexpr int steps = 100;
  for (int k = 0; k < steps; ++k) {
    of_half.step(x, Numbers(x.size(), x[0] - rank), 0.3);
    MPI_Sendrecv_replace(&token, 1, MPI_INT, (rank + 1) % d, 0, MPI_ANY_SOURCE, MPI_ANY_TAG,
                         MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    of_all.step(y, Numbers{0}, 1);
  }
  of_half.finish();
  of_all.finish();
  const double half_mean = rank % 2 + some.comm().size() - 1;
  EXPECT_NEAR(x[0], half_mean, 1e-9);
  EXPECT_NEAR(y[0], (d - 1) / 2.0, 1e-9);
  EXPECT_EQ((token + steps) % d, rank);

  const auto pull = [&](auto at, auto g, Step /*k*/) { return g[0] = at[0] + rank; };
  minimize(some, x, pull, {.steps = 100 + rank % 2, .step_size = 0.5, .report_every = 50});
  EXPECT_NEAR(x[0], -half_mean, 1e-6);
  MPI_Send(&d, 1, MPI_INT, some.comm().rank(), 0, half);
  MPI_Wait(&listening, MPI_STATUS_IGNORE);
  EXPECT_EQ(letter, d);
  MPI_Comm_free(&half);
}

TEST(AgentsGuest, RanksThatPassDifferentThingsAreAllRefused) {
  Agent agent(MPI_COMM_WORLD);
  if (agent.comm().size() == 1) return;
  const bool odd = agent.comm().rank() == 1;
  const auto differ = [](const std::string& root, const std::string& other) {
    return "all ranks must pass the same, but rank 0 has " + root + " and rank 1 has " + other;
  };
  Numbers x(odd ? 3 : 2, 1.0);
  std::vector<float> floats(2);
  const auto flat = [](auto /*x*/, auto /*g*/, Step /*k*/) { return 0.0; };
  const Samples data = noise_samples(4, 0);
  EXPECT_EQ(
      message_of([&] { const Agent other(MPI_COMM_WORLD, {.topology = odd ? "star" : "ring"}); }),
      differ("--topology ring", "--topology star"));
  EXPECT_EQ(message_of([&] { average(agent, x); }), differ("2 doubles", "3 doubles"));
  EXPECT_EQ(message_of([&] { Averager(agent).mix(odd ? Buffer(floats) : Buffer(x)); }),
            differ("2 doubles", "2 floats"));
  EXPECT_EQ(message_of([&] { Stepper(agent).step(x, flat, 1); }), differ("2 doubles", "3 doubles"));
  EXPECT_EQ(message_of([&] { const Stepper stepper(agent, {.method = odd ? "newton" : "dsgd"}); }),
            differ("--method dsgd", "--method newton"));
  EXPECT_THAT(x, testing::Each(1));
  EXPECT_EQ(
      message_of([&] { minimize(agent, floats, flat, {.steps = odd ? 5 : 6, .step_size = 1}); }),
      differ("--steps 6", "--steps 5"));
  EXPECT_EQ(message_of([&] {
              minimize(agent, floats, flat, {.step_size = 1}, {}, {odd ? "unused" : ""});
            }),
            differ("no checkpoints", "a folder for checkpoints"));
  EXPECT_EQ(message_of([&] { const Training run(agent, {.l1 = odd ? -1.0 : 0.5}, data); }),
            differ("--l1 0.5", "--l1 -1"));
  EXPECT_EQ(message_of([&] {
              const Training run(agent, {}, data, odd ? std::optional(data) : std::nullopt);
            }),
            differ("no test data", "its test data"));
  EXPECT_EQ(message_of([&] { const Learning run(agent, {.plain = odd}, data); }),
            differ("--plain false", "--plain true"));
  EXPECT_THAT(
      message_of([&] { const Learning run(agent, {.score = 3}, noise_samples(odd ? 2 : 4, 0)); }),
      HasSubstr("--score must be between 1 and 2"));
}

TEST(AgentsGuest, TheHostsThreadsAndRoundingAreAsItSetThemEvenInCallbacks) {
  const auto settings = [] {
    constexpr unsigned raised_flags = 0x3f;
    return std::tuple(openblas_get_num_threads(), omp_get_max_threads(),
                      _mm_getcsr() & ~raised_flags);
  };
  const auto before = settings();
  openblas_set_num_threads(2);
  omp_set_num_threads(3);
  const auto hosts = settings();
  int looks = 0;
  const auto look = [&](const auto&... /*anything*/) {
    ++looks;
    EXPECT_EQ(settings(), hosts);
    return false;
  };
  const Observer observer{look, look, look, look, look};
  const ChunkMap phi = look;
  Agent agent(MPI_COMM_WORLD, {.precision = "f64"});
  const Samples data = noise_samples(4, agent.comm().rank());
  const MethodFactory method = dsgd_momentum([&](const Vector& y) { return mapped(y, phi); });
  Training(agent, {.steps = 2, .own_loss = Loss{.evaluate = look}, .own_method = method}, data)
      .run(observer);
  Learning(agent, {.iterations = 2, .refine = 1}, data).run(observer);
  Numbers x(5);
  Stepper(agent, {.own_method = method}).step(x, look, 1);
  look();
  EXPECT_GT(looks, 90);
  openblas_set_num_threads(std::get<0>(before));
  omp_set_num_threads(std::get<1>(before));
}

}  // namespace
}  // namespace dunlin::test
