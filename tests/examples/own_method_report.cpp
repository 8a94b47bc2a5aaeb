// Compares a method of your own with a built-in one. Afterwards: dunlin-report runs/*

#include <dunlin/dunlin.hpp>

#include <algorithm>
#include <random>

using namespace dunlin;

/// Points on either side of a line. With load_samples, the runs of the commands are on the same
/// data.
Samples points(int seed) {
  std::mt19937 random(seed);
  std::normal_distribution<float> normal;
  std::vector<float> values(400);
  std::generate(values.begin(), values.end(), [&] { return normal(random); });
  std::vector<double> labels;
  for (std::size_t i = 0; i < values.size(); i += 2)
    labels.push_back(values[i] > values[i + 1] ? 1 : 0);
  return {.shape = {1, 1, 2}, .values = values, .targets = labels};
}

/// Returns the accuracy of our method.
double compare() {
  Agent agent(MPI_COMM_WORLD);
  const Samples data = points(2 * agent.comm().rank());
  const Samples test = points(2 * agent.comm().rank() + 1);
  const ChunkMap clip = [](std::span<double> chunk) {
    for (double& y : chunk) y = std::clamp(y, -0.1, 0.1);
  };
  const MethodFactory clipped = dsgd_momentum([&](const Vector& y) { return mapped(y, clip); });

  TrainOptions options{.model = "linear", .method = "dsgd-m", .epochs = 50};
  record_training(agent, {.out = "runs/momentum", .overwrite = true}, options, data, test);
  options.own_method = clipped;
  const RecordOptions record{.out = "runs/clipped", .method = "clipped", .overwrite = true};
  const TrainResult result = record_training(agent, record, options, data, test);

  return *find_metric(result.summary, "test_accuracy");
}

int main(int argc, char** argv) {
  int threads = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &threads);
  const double accuracy = compare();
  MPI_Finalize();
  return accuracy > 0.9 ? 0 : 1;
}
