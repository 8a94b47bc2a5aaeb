#include <dunlin/dunlin.hpp>

#include "io/seal.hpp"
#include "support/files.hpp"

#include <fmt/format.h>

#include <fstream>

namespace dunlin::test {
namespace {

/// What a run gives, but for times.
struct Trace {
  Numbers result;
  Numbers rows;
  Numbers starts;
  std::vector<std::string> faults;
};

using Solver = std::function<Numbers(const Observer&, const CheckpointOptions&)>;

class AgentsResume : public testing::Test {
 protected:
  /// Runs to the end, or has the last agent ask for a stop once `stop_at` steps are done.
  void run(const Solver& solver, std::int64_t stop_at = 1'000'000) {
    std::int64_t done = 0;
    const Observer observer{
        .on_step = [&](std::int64_t steps, std::int64_t /*total*/) { done = steps; },
        .on_report =
            [&](const Metrics& row) {
              for (const Metric& metric : row) {
                if (metric.name != "seconds") trace.rows.push_back(*find_metric(row, metric.name));
              }
            },
        .on_start =
            [&](std::int64_t steps, const auto& faults) {
              trace.starts.push_back(static_cast<double>(steps));
              trace.faults = faults;
            },
        .should_stop = [&] { return comm.rank() == comm.size() - 1 && done >= stop_at; }};
    trace.result = solver(observer, {checkpoints, 1});
  }

  void stop(const Solver& solver, std::int64_t at) {
    EXPECT_THAT(message_of([&] { run(solver, at); }, Status::stopped), HasSubstr("checkpoint"));
  }

  Trace left_alone(const Solver& solver) {
    run(solver);
    on_root([&] { std::filesystem::remove_all(checkpoints); });
    return std::exchange(trace, {});
  }

  void expect_same_bits(const Solver& solver) {
    const Trace alone = left_alone(solver);
    stop(solver, 1);
    stop(solver, 5);
    run(solver);
    EXPECT_THAT(trace.starts, ElementsAre(0, 1, 5));
    EXPECT_EQ(trace.result, alone.result);
    EXPECT_EQ(trace.rows, alone.rows);
    on_root([&] { std::filesystem::remove_all(checkpoints); });
    trace = {};
  }

  void on_root(const std::function<void()>& work) const {
    comm.sum(0);
    comm.on_root(work);
  }

  Solver trainer(Agent& agent, TrainOptions options) const {
    using namespace nn;
    Random random = seeded(comm.rank());
    const Samples data{
        {6, 6, 1}, normals(std::size_t{12} * 36, random), {0, 1, 2, 0, 1, 2, 0, 1, 2, 0, 1, 1}};
    options.steps = 8;
    options.batch = 4;
    options.augment = true;
    options.own_network = [](std::size_t outputs) {
      return Network{Convolution{4}, BatchNorm{}, Relu{}, Dense{outputs}};
    };
    return [&agent, options, data](const Observer& observer, const CheckpointOptions& where) {
      TrainResult result = Training(agent, options, data, data).run(observer, where);
      Numbers all = result.own_parameters;
      all.insert(all.end(), result.statistics.begin(), result.statistics.end());
      return all;
    };
  }

  Path part(std::int64_t step) const {
    return fmt::format("{}/step-{}/agent-{}.h5", checkpoints, step, comm.size() - 1);
  }

  const Communicator comm{MPI_COMM_WORLD};
  TemporaryFolder folder;
  std::string checkpoints = comm.broadcast(folder / "checkpoints");
  Trace trace;
};

TEST_F(AgentsResume, EveryTrainingMethodEndsWithTheSameBits) {
  Agent agent(MPI_COMM_WORLD, {.topology = "erdos-renyi:0.5"});
  for (const std::string& method : method_names()) {
    SCOPED_TRACE(method);
    expect_same_bits(trainer(agent, {.method = method}));
  }
}

TEST_F(AgentsResume, EveryChannelEndsWithTheSameBits) {
  Agent agent(MPI_COMM_WORLD, {.topology = "star"});
  for (const char* compress : {"bf16", "sign", "top-k:0.2"}) {
    expect_same_bits(
        trainer(agent, {.method = "dsgd-t", .gossip = {.local_steps = 2, .compress = compress}}));
  }
  expect_same_bits(trainer(agent, {.gossip = {.rounds = 3, .chebyshev = true}}));
  Agent drifting(MPI_COMM_WORLD,
                 {.topology = "erdos-renyi:0.5", .directed = true, .time_varying = true});
  expect_same_bits(trainer(drifting, {.method = "push-sum"}));
}

TEST_F(AgentsResume, EveryDictionaryMethodEndsWithTheSameBits) {
  Agent agent(MPI_COMM_WORLD, {.topology = "star"});
  Random random = seeded(comm.rank());
  Numbers values = normals(std::size_t{6} * 6000, random);
  for (double& value : values) value *= random.below(3) == 0 ? 1 : 0;
  for (const std::string& method : dictionary_method_names()) {
    for (const bool plain : {false, true}) {
      SCOPED_TRACE(method);
      expect_same_bits([&](const Observer& observer, const CheckpointOptions& where) {
        const LearnOptions options{
            .method = method, .iterations = plain ? 9 : 3, .plain = plain, .refine = plain ? 0 : 9};
        return Learning(agent, options, {{.channels = 6}, values})
            .run(observer, where)
            .own_dictionary;
      });
    }
  }
}

TEST_F(AgentsResume, ADamagedOrMissingPartFallsBackToThePreviousCheckpoint) {
  Agent agent(MPI_COMM_WORLD, {.precision = "f64"});
  const Solver solver = trainer(agent, {.method = "dsgd-m"});
  const Trace alone = left_alone(solver);
  stop(solver, 5);
  on_root([&] { std::filesystem::resize_file(part(5), 3000); });
  stop(solver, 5);
  EXPECT_THAT(trace.faults, ElementsAre(AllOf(HasSubstr("step 5"), HasSubstr("truncated"))));
  on_root([&] {
    std::filesystem::remove(part(5));
    std::fstream(part(4)).seekp(5000) << "rot";
  });
  run(solver);
  EXPECT_THAT(trace.faults, ElementsAre(HasSubstr("step 5"), HasSubstr("corrupted")));
  EXPECT_THAT(trace.starts, ElementsAre(0, 4, 0));
  EXPECT_EQ(trace.result, alone.result);
}

TEST_F(AgentsResume, PartsThatAreOutOfReachCostNothing) {
  Agent agent(MPI_COMM_WORLD);
  const Solver solver = trainer(agent, {});
  stop(solver, 5);
  on_root([&] {
    for (const int step : {4, 5})
      std::filesystem::rename(part(step), folder / std::to_string(step));
  });
  EXPECT_THAT(message_of([&] { run(solver); }, Status::failed), HasSubstr("is missing"));
  on_root([&] {
    for (const int step : {4, 5})
      std::filesystem::rename(folder / std::to_string(step), part(step));
  });
  run(solver);
  EXPECT_THAT(trace.starts, ElementsAre(0, 5));
}

TEST_F(AgentsResume, AnotherRunsCheckpointIsRefusedAndKept) {
  Agent agent(MPI_COMM_WORLD);
  stop(trainer(agent, {.step_size = 0.01}), 3);
  EXPECT_THAT(message_of([&] { run(trainer(agent, {.step_size = 0.02})); }),
              HasSubstr("another run, with step-size = 0.01"));
  EXPECT_THAT(message_of([&] { run(trainer(agent, {.hidden = {7}, .step_size = 0.01})); }),
              HasSubstr("another run, with hidden = 256 256"));
  EXPECT_TRUE(is_sealed(part(3)));
  EXPECT_TRUE(is_sealed(part(2)));
  EXPECT_FALSE(std::filesystem::exists(part(1)));
  comm.sum(0);
}

TEST(Seal, AnyChangedByteAndAnyCutBreakIt) {
  const TemporaryFolder folder;
  const Path path = folder / "file";
  write_file(path, std::string(40, '\0'));
  seal(path, path);
  ASSERT_TRUE(is_sealed(path));
  const std::string whole = read_file(path);
  for (std::size_t i = 0; i < whole.size(); ++i) {
    std::string changed = whole;
    changed[i] ^= 1;
    for (const std::string& spoilt : {changed, whole.substr(0, i), std::string(i, '\0')}) {
      std::ofstream(path) << spoilt;
      EXPECT_FALSE(is_sealed(path)) << i;
    }
  }
}

}  // namespace
}  // namespace dunlin::test
