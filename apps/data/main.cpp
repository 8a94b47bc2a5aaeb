#include "data/commands.hpp"

int main(int argc, char** argv) {
  using namespace dunlin::app;
  const Program program{
      "dunlin-data",
      "Makes and inspects the HDF5 datasets that Dunlin's solvers read.",
      {{"import", "Converts CSV, TSV, LIBSVM, NPY, NPZ, HDF5, IDX, CIFAR, or folders of images.",
        "dunlin-data import penguins.csv --label species --missing drop --out penguins.h5",
        import_data},
       {"shard", "Splits a file into a folder of shards.",
        "dunlin-data shard train.h5 --shards 16 --out shards", shard},
       {"synth", "Draws sparse combinations of the atoms of a random dictionary.",
        "dunlin-data synth --dimension 50 --samples 20000 --sparsity 0.3 --out signals.h5", synth},
       {"patches", "Cuts an image into overlapping patches.",
        "dunlin-data patches photo.png --size 8 --out patches.h5", patches},
       {"info", "Describes a file or a folder of shards.", "dunlin-data info train.h5", info}}};
  return run_alone(program, argc, argv);
}
