#include "common/mpi_program.hpp"
#include "dsgd/commands.hpp"

int main(int argc, char** argv) {
  using namespace dunlin::app;
  return run_with_mpi(
      {"dunlin-dsgd",
       "Trains nonsmooth models without a server. Each MPI rank is an agent with its own data.",
       {{"train", "Trains a model by decentralised stochastic subgradient descent.",
         "mpirun -n 8 dunlin-dsgd train --data train.h5 --test test.h5 --model cnn --out runs/cnn",
         train},
        {"predict", "Writes a finished run's prediction for each sample.",
         "dunlin-dsgd predict --run runs/cnn --data photos --files --output predictions.csv",
         predict}}},
      argc, argv);
}
