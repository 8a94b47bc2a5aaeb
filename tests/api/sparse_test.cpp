#include <dunlin/api/learning.hpp>
#include <dunlin/api/training.hpp>

#include "io/csr_writer.hpp"
#include "io/sharding.hpp"
#include "support/files.hpp"

namespace dunlin::test {
namespace {

/// The same rows in both forms.
struct Twins {
  Samples sparse;
  Samples dense;
};

/// Feature 0 is a year, far from 0. Each other one is there with the chance `density`, and every
/// seventh row has none of those.
Twins twins(std::uint64_t seed, std::size_t rows, std::size_t features, double density) {
  Random random = seeded(seed);
  Numbers table(rows * features);
  Numbers values;
  Numbers labels;
  SparsePattern pattern;
  for (std::size_t row = 0; row < rows; ++row) {
    for (std::uint32_t j = 0; j < features; ++j) {
      if (j > 0 && (row % 7 == 0 || random.uniform() > density)) continue;
      values.push_back(table[row * features + j] = (j == 0 ? 2000 : 1) + random.normal());
      pattern.columns.push_back(j);
    }
    pattern.starts.push_back(values.size());
    labels.push_back((table[row * features] > 2000 ? 1 : 0) +
                     (table[row * features + 1] > 0 ? 1 : 0));
  }
  const Shape shape{.channels = features};
  return {{.shape = shape, .values = values, .targets = labels, .sparse = pattern},
          {shape, table, labels}};
}

double accuracy_of(const TrainResult& result) {
  return find_metric(result.summary, "test_accuracy").value_or(NAN);
}

TEST(AgentsSparse, TrainsAsItsDenseTwinDoes) {
  for (const auto& [precision, tolerance] : {std::pair{"f64", 1e-9}, std::pair{"f32", 1e-4}}) {
    Agent agent(MPI_COMM_WORLD, {.precision = precision});
    const int rank = agent.comm().rank();
    const auto [sparse, dense] = twins(rank, rank == 2 ? 0 : 1100 + 10 * rank, 9, 0.4);
    for (const TrainOptions& options :
         std::vector<TrainOptions>{{.model = "linear", .weight_decay = 0.01, .steps = 30},
                                   {.model = "linear",
                                    .loss = "squared",
                                    .method = "dsgd-t",
                                    .steps = 9,
                                    .batch = TrainOptions::full_batch,
                                    .step_size = 0.1},
                                   {.model = "mlp", .hidden = {4}, .steps = 5}}) {
      const TrainResult truth = Training(agent, options, dense, dense).run();
      const TrainResult found = Training(agent, options, sparse, dense).run();
      EXPECT_LT(relative_error(found.own_parameters, truth.own_parameters), tolerance)
          << options.loss;
      EXPECT_LT(relative_error(found.scaling.deviation, truth.scaling.deviation), 1e-12);
    }
  }
}

TEST(AgentsSparse, RareFeaturesKeepTheirZeros) {
  Agent agent(MPI_COMM_WORLD, {.precision = "f64"});
  auto [sparse, dense] = twins(agent.comm().rank(), 300, 50, 0.03);
  const TrainOptions options{.model = "linear", .steps = 20, .step_size = 0.1};
  const TrainResult found = Training(agent, options, sparse).run();
  EXPECT_NEAR(found.scaling.mean[0], 2000, 0.2);
  EXPECT_THAT(std::span(found.scaling.mean).subspan(1), testing::Each(0));

  Numbers sums(2);
  auto& table = std::get<Numbers>(dense.values);
  for (std::size_t i = 0; i < table.size(); ++i) {
    if (i % 50 == 7 && table[i] != 0) sums = {sums[0] + table[i] * table[i], sums[1] + 1};
    table[i] = (table[i] - found.scaling.mean[i % 50]) / found.scaling.deviation[i % 50];
  }
  agent.comm().sum(sums);
  EXPECT_NEAR(found.scaling.deviation[7], std::sqrt(0.1 * sums[0] / sums[1]), 1e-12);
  TrainOptions as_given = options;
  as_given.standardize = false;
  EXPECT_LT(relative_error(found.parameters, Training(agent, as_given, dense).run().parameters),
            1e-9);
}

TEST(AgentsSparse, ATestSetMayHaveFewerOrMoreFeatures) {
  Agent agent(MPI_COMM_WORLD, {.precision = "f64"});
  const Twins data = twins(agent.comm().rank(), 100, 6, 0.5);
  for (const std::size_t features : {3, 11}) {
    const Twins test = twins(99, 200, features, 0.5);
    Numbers fitted(200 * 6);
    for (std::size_t i = 0; i < fitted.size(); ++i) {
      if (i % 6 < features)
        fitted[i] = std::get<Numbers>(test.dense.values)[i / 6 * features + i % 6];
    }
    const TrainOptions options{.model = "linear", .steps = 50};
    const double truth = accuracy_of(
        Training(agent, options, data.dense, Samples{{.channels = 6}, fitted, test.dense.targets})
            .run());
    EXPECT_GT(truth, 0.6);
    EXPECT_EQ(accuracy_of(Training(agent, options, data.sparse, test.sparse).run()), truth);
    EXPECT_EQ(accuracy_of(Training(agent, options, data.dense, test.sparse).run()), truth);
  }
}

TEST(AgentsSparse, OthersGetTheZerosIfThoseFit) {
  Agent agent(MPI_COMM_WORLD, {.precision = "f64"});
  auto [sparse, dense] = twins(agent.comm().rank(), 200, 5, 0.5);
  const LearnOptions learning{.iterations = 3, .refine = 0};
  EXPECT_EQ(Learning(agent, learning, sparse).run().dictionary,
            Learning(agent, learning, dense).run().dictionary);
  sparse.shape.channels = 100'000'000;
  sparse.sparse->starts.resize(200'001, sparse.sparse->starts.back());
  sparse.targets.resize(200'000);
  EXPECT_THAT(message_of([&agent, huge = sparse] { Training(agent, {}, huge); }),
              testing::ContainsRegex("only for --model linear.* at least [0-9]+ ranks"));
}

TEST(AgentsSparse, AMalformedPatternIsRefused) {
  Agent agent(MPI_COMM_WORLD);
  for (const SparsePattern& pattern : std::vector<SparsePattern>{{{}, {0, 1}},
                                                                 {{0, 3, 2}, {0, 1}},
                                                                 {{0, 1, 2}, {0}},
                                                                 {{0, 1, 2}, {0, 3}},
                                                                 {{0, 2, 2}, {1, 1}}}) {
    const Samples samples{
        .shape = {.channels = 3}, .values = Numbers{1, 2}, .targets = {0, 1}, .sparse = pattern};
    EXPECT_THAT(message_of([&] { Training(agent, {.model = "linear"}, samples); }),
                HasSubstr("must ascend"));
  }
}

TEST(AgentsSparse, EachRowIsReadOnceFromAFileOrItsShards) {
  const Communicator comm(MPI_COMM_WORLD);
  const TemporaryFolder folder;
  constexpr std::size_t rows = 20'000;
  hdf5::Writer file(folder / "all.h5");
  CsrWriter csr(file, H5T_NATIVE_FLOAT);
  Numbers labels(rows);
  std::vector<std::size_t> shard_of_row;
  for (std::uint32_t row = 0; row < rows; ++row) {
    for (std::uint32_t k = 0; k < row % 3; ++k) csr.add(row * 40 + k, row + 0.5 * k);
    csr.end_row();
    labels[row] = row;
    shard_of_row.push_back(row % 5 % 3);
  }
  csr.finish(1'000'000);
  file.write_list("y", labels);
  file.commit();
  write_shards({folder / "all.h5"}, shard_of_row, 3, folder / "shards");
  for (const Path& path : {folder / "all.h5", folder / "shards"}) {
    const Samples samples = load_samples(comm, {comm.broadcast(path)});
    EXPECT_EQ(samples.shape.size(), 1'000'000);
    SparsePattern pattern;
    std::vector<float> values;
    for (const double label : samples.targets) {
      const auto row = static_cast<std::uint32_t>(label);
      for (std::uint32_t k = 0; k < row % 3; ++k) {
        pattern.columns.push_back(row * 40 + k);
        values.push_back(static_cast<float>(row + 0.5 * k));
      }
      pattern.starts.push_back(values.size());
    }
    EXPECT_EQ(samples.sparse->starts, pattern.starts);
    EXPECT_EQ(samples.sparse->columns, pattern.columns);
    EXPECT_EQ(std::get<std::vector<float>>(samples.values), values);
    Numbers all = comm.concatenate(samples.targets);
    std::ranges::sort(all);
    EXPECT_EQ(all, labels);
  }
}

}  // namespace
}  // namespace dunlin::test
