// Times a step of DSGD on 1,000 doubles through C++, C and Fortran, beside the bare MPI exchange.

#include <dunlin/dunlin.h>
#include <dunlin/dunlin.hpp>

#include <algorithm>
#include <cstdio>
#include <map>

/// With no steps, it makes its stepper.
extern "C" void fortran_steps(dunlin_agent* agent, double* x, const double* g, int size, int steps);

namespace {

constexpr int size = 1000;
constexpr int steps = 256;
constexpr int turns = 501;

using Loops = std::map<std::string, std::function<void()>>;

/// The loops take turns, and each one's median counts.
void print_times(const dunlin::Communicator& comm, const Loops& loops) {
  std::map<std::string, std::vector<double>> times;
  for (int turn = 0; turn < turns; ++turn) {
    for (const auto& [name, loop] : loops) {
      comm.sum(0);
      const double start = MPI_Wtime();
      loop();
      times[name].push_back(comm.max(MPI_Wtime() - start) / steps);
    }
  }
  for (auto& [name, all] : times) {
    std::sort(all.begin(), all.end());
    if (comm.is_root()) std::printf("%-28s %.3f us\n", name.c_str(), 1e6 * all[turns / 2]);
  }
}

template <class Step>
std::function<void()> repeated(Step step) {
  return [step] {
    for (int k = 0; k < steps; ++k) step();
  };
}

void compare() {
  dunlin::Agent agent(MPI_COMM_WORLD);
  const auto row = agent.gossip().schedule().neighbourhood(agent.comm().rank(), 0);
  const dunlin::Communicator ring = agent.comm().with_neighbours(row.sources, row.destinations);
  std::vector<double> x(size, 1);
  std::vector<double> g(size, 1);
  std::vector<double> received(size * row.sources.size());

  dunlin::Stepper stepper(agent);
  dunlin::Averager averager(agent);
  dunlin_agent* c_agent = nullptr;
  dunlin_stepper* c_stepper = nullptr;
  dunlin_agent_create(MPI_COMM_WORLD, nullptr, &c_agent);
  dunlin_stepper_create(c_agent, nullptr, &c_stepper);
  fortran_steps(c_agent, x.data(), g.data(), size, 0);

  const auto bare = [&] {
    MPI_Neighbor_allgather(x.data(), size, MPI_DOUBLE, received.data(), size, MPI_DOUBLE,
                           ring.handle());
  };
  const auto in_c = [&] { dunlin_step(c_stepper, DUNLIN_DOUBLE, x.data(), g.data(), size, 1e-6); };
  print_times(agent.comm(), {{"MPI_Neighbor_allgather", repeated(bare)},
                             {"mix in C++", repeated([&] { averager.mix(x); })},
                             {"step in C++", repeated([&] { stepper.step(x, g, 1e-6); })},
                             {"step in C", repeated(in_c)},
                             {"step in Fortran",
                              [&] { fortran_steps(c_agent, x.data(), g.data(), size, steps); }}});
  dunlin_stepper_destroy(&c_stepper);
  dunlin_agent_destroy(&c_agent);
}

}  // namespace

int main(int argc, char** argv) {
  int provided = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  compare();
  MPI_Finalize();
}
