// Robust phase retrieval: find x from measurements b = (a·x)², of which a tenth are nonsense, by
// minimising the mean of |(a·x)² − b|. No rank has enough measurements to do so alone.

#include <dunlin/dunlin.hpp>

#include <cmath>
#include <iostream>
#include <numeric>
#include <random>

constexpr std::size_t size = 40;

struct Measurement {
  std::vector<double> a;
  double b = 0;
};

double dot(std::span<const double> a, std::span<const double> x) {
  return std::inner_product(a.begin(), a.end(), x.begin(), 0.0);
}

std::vector<double> gaussian(std::mt19937& random) {
  std::vector<double> values(size);
  for (double& value : values) value = std::normal_distribution()(random);
  return values;
}

std::vector<Measurement> measure(const std::vector<double>& truth, int rank, int ranks) {
  std::mt19937 random(1 + rank);
  std::vector<Measurement> own(10 * size / ranks);
  for (std::size_t i = 0; i < own.size(); ++i) {
    own[i].a = gaussian(random);
    own[i].b = i % 10 == 0 ? 500 : std::pow(dot(own[i].a, truth), 2);
  }
  return own;
}

/// Returns the distance from the truth, relative to its length.
double retrieve() {
  dunlin::Agent agent(MPI_COMM_WORLD, {.topology = "ring"});
  std::mt19937 random(0);
  const std::vector<double> truth = gaussian(random);
  const auto own = measure(truth, agent.comm().rank(), agent.comm().size());
  std::vector<double> x = gaussian(random);
  for (std::size_t i = 0; i < size; ++i) x[i] = truth[i] + 0.5 * x[i];  // a rough first guess

  const auto subgradient = [&](std::span<const double> at, std::span<double> g, dunlin::Step) {
    const double share = 1.0 / static_cast<double>(own.size());
    double value = 0;
    for (const auto& [a, b] : own) {
      const double z = dot(a, at);
      value += share * std::abs(z * z - b);
      for (std::size_t i = 0; i < size; ++i) g[i] += (z * z > b ? 2 : -2) * share * z * a[i];
    }
    return value;
  };
  dunlin::Stepper stepper(agent, {.method = "dsgd-m"});
  for (int k = 0; k < 2000; ++k) stepper.step(x, subgradient, 0.02 * std::pow(0.995, k));
  stepper.finish();

  for (std::size_t i = 0; i < size; ++i) x[i] -= truth[i];
  const double error = std::sqrt(dot(x, x) / dot(truth, truth));
  if (agent.comm().is_root()) std::cout << "relative error " << error << '\n';
  return error;
}

int main(int argc, char** argv) {
  int threads = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &threads);
  const double error = retrieve();
  MPI_Finalize();
  return error < 1e-4 ? 0 : 1;
}
