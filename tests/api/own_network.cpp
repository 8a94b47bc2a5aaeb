#include <dunlin/dunlin.hpp>

#include <algorithm>
#include <iostream>

void train(const std::string& path) {
  using namespace dunlin;
  using namespace dunlin::nn;
  Agent agent(MPI_COMM_WORLD, {.topology = "ring"});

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

  const TrainResult result = Training(agent, options, load_samples(agent.comm(), {path})).run();
  if (agent.comm().is_root()) std::cout << *find_metric(result.summary, "train_loss") << '\n';
}

int main(int argc, char** argv) {
  int threads = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &threads);
  train(argc > 1 ? argv[1] : "train.h5");
  MPI_Finalize();
}
