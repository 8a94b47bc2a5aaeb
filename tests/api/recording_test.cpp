#include <dunlin/dunlin.hpp>

#include "io/metrics_file.hpp"
#include "io/run_folder.hpp"
#include "support/files.hpp"

namespace dunlin::test {
namespace {

/// 120 samples, whose labels go through so many values, `gap` apart.
Samples spaced_labels(int classes, double gap) {
  Random random = seeded(0);
  Samples samples{{1, 1, 2}, normals(240, random)};
  for (int i = 0; i < 120; ++i) samples.targets.push_back(1 + gap * (i % classes));
  return samples;
}

TEST(AgentsRecording, AnOwnMethodLeavesAFinishedRunUnderItsName) {
  const TemporaryFolder folder;
  Agent agent(MPI_COMM_WORLD);
  RecordOptions record{.out = agent.comm().broadcast(folder / "run"), .method = "mine"};
  TrainOptions options{.model = "linear", .epochs = 3};
  options.own_method = method_named("dsgd-m", 0.5);
  int reports = 0;
  const auto train = [&] {
    return record_training(agent, record, options, spaced_labels(2, 1), {},
                           {.on_report = [&](const Metrics&) { ++reports; }});
  };
  const TrainResult result = train();
  EXPECT_EQ(reports, 3);
  EXPECT_THAT(read_file(config_path(record.out)), HasSubstr("method = \"mine\""));
  EXPECT_EQ(read_metrics(metrics_path(record.out), [](std::size_t) { return true; }).rows.size(),
            3);
  EXPECT_EQ(find_metric(*read_summary(record.out), "steps"), 3);
  EXPECT_EQ(load_run(record.out).result.parameters.size(), result.parameters.size());
  EXPECT_THAT(message_of(train, Status::bad_input), HasSubstr("--overwrite"));
  record.overwrite = true;
  EXPECT_EQ(train().parameters, result.parameters);
}

TEST(AgentsRecording, ARunThatDivergesLeavesItsMessage) {
  const TemporaryFolder folder;
  Agent agent(MPI_COMM_WORLD);
  const RecordOptions record{.out = agent.comm().broadcast(folder / "run")};
  int starts = 0;
  const auto train = [&] {
    record_training(
        agent, record, {.model = "linear", .loss = "squared", .steps = 50, .step_size = 1e6},
        spaced_labels(9, 1), {}, {.on_start = [&](std::int64_t, const auto&) { ++starts; }});
  };
  const std::string message = message_of(train, Status::diverged);
  EXPECT_EQ(starts, 1);
  agent.comm().on_root(
      [&] { EXPECT_THAT(read_file(divergence_path(record.out)), HasSubstr(message)); });
}

TEST(Labels, OnlyPlainQuantitiesAreRefusedAsClasses) {
  Agent agent(MPI_COMM_WORLD);
  const auto prepare = [&](const Samples& samples) {
    const Training training(agent, {.model = "linear", .steps = 1, .step_size = 0.1}, samples);
  };
  Samples prices = spaced_labels(100, 500);
  EXPECT_THAT(message_of([&] { prepare(prices); }, Status::bad_input), HasSubstr("--loss squared"));
  prepare(spaced_labels(120, 1));
  prepare(spaced_labels(20, 500));
  prices.label_names.resize(50'000, "name");
  prepare(prices);
}

}  // namespace
}  // namespace dunlin::test
