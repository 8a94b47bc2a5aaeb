#include "common/mpi_program.hpp"
#include "dmsp/commands.hpp"

int main(int argc, char** argv) {
  using namespace dunlin::app;
  return run_with_mpi(
      {"dunlin-dmsp",
       "Learns complete dictionaries without a server. Each MPI rank is an agent with its own "
       "data.",
       {{"learn", "Learns a dictionary by decentralised l4 maximisation.",
         "mpirun -n 8 dunlin-dmsp learn --data signals.h5 --topology torus --out runs/atoms",
         learn},
        {"encode", "Writes the codes of samples in a run's dictionary.",
         "dunlin-dmsp encode --run runs/atoms --data new.h5 --output codes.h5", encode},
        {"denoise",
         "Removes white noise from an image, with dictionaries learned from its patches.",
         "mpirun -n 4 dunlin-dmsp denoise --image noisy.png --sigma 25 --output clean.png",
         denoise_image}}},
      argc, argv);
}
