// Trains a residual network of its own, with its own φ, on the HDF5 file that it is given, or else
// on images in its memory.

#include <dunlin/dunlin.hpp>

#include <algorithm>
#include <iostream>
#include <random>

using namespace dunlin;
using namespace dunlin::nn;

/// Noisy stripes that run across in class 0, and down in class 1.
Samples stripes(int rank) {
  std::mt19937 random(rank);
  std::vector<float> pixels;
  std::vector<double> labels;
  for (int image = 0; image < 16; ++image) {
    labels.push_back(image % 2);
    for (int i = 0; i < 64; ++i) {
      const int line = image % 2 == 0 ? i / 8 : i % 8;
      pixels.push_back(std::normal_distribution<float>(line % 2 == 0 ? 1 : -1, 0.5)(random));
    }
  }
  return {.shape = {8, 8, 1}, .values = pixels, .targets = labels};
}

/// Returns the last loss.
double train(const char* path) {
  Agent agent(MPI_COMM_WORLD, {.topology = "ring"});
  Samples data = path ? load_samples(agent.comm(), {path}) : stripes(agent.comm().rank());

  TrainOptions options{.steps = 100, .step_size = 0.1};
  options.own_network = [](std::size_t outputs) {
    const Residual block{{Convolution{16}, BatchNorm{}, Relu{}, Convolution{16}, BatchNorm{}}};
    return Network{Convolution{16}, Relu{}, block, Relu{}, MaxPool{}, Dense{outputs}};
  };
  // Huber's function as φ clips the momentum.
  const ChunkMap clip = [](std::span<double> chunk) {
    for (double& y : chunk) y = std::clamp(y, -0.01, 0.01);
  };
  options.own_method = dsgd_momentum([&](const Vector& y) { return mapped(y, clip); });

  const TrainResult result = Training(agent, options, std::move(data)).run();
  const double loss = *find_metric(result.summary, "train_loss");
  if (agent.comm().is_root()) std::cout << loss << '\n';
  return loss;
}

int main(int argc, char** argv) {
  int threads = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &threads);
  const double loss = train(argc > 1 ? argv[1] : nullptr);
  MPI_Finalize();
  return argc > 1 || loss < 0.05 ? 0 : 1;
}
