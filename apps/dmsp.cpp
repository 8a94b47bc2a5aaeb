#include <dunlin/api/learning.hpp>

#include "api/result_files.hpp"
#include "common/job.hpp"
#include "common/mpi_program.hpp"

namespace dunlin::app {
namespace {

Options learn_options(LearnOptions& o) {
  return {
      option("method", "NAME", "the algorithm", o.method),
      with_word(option("rounds", "N|auto", "mixing rounds per iteration", o.rounds), "auto",
                o.rounds, {}),
      flag("chebyshev", "combine the rounds by Chebyshev's recurrence", o.chebyshev),
      option("iterations", "N", "a fixed count [until the agents agree that it has converged]",
             o.iterations),
      option("tolerance", "T", "converged means that no atom moves further in an iteration",
             o.tolerance),
      flag("orthogonal", "the dictionary is known to be orthogonal: no whitening", o.orthogonal),
      flag("plain", "the paper's algorithm exactly: no whitening, shift or tracking", o.plain)};
}

void learn(const Arguments& arguments) {
  LearnOptions options;
  Job job("learn", learn_options(options));
  job.parse(arguments);

  Samples data = job.load("samples", job.source().path, /*with_targets=*/false);
  const std::size_t features = data.shape.size();
  std::vector<double> start;
  job.load_start(
      [&](const Path& path) { return std::span(start = read_dictionary(path, features)); });
  Learning learning(job.agent(), options, std::move(data),
                    load_true_dictionary(job.agent().comm(), job.source()), start);
  options = learning.options();
  if (!job.begin()) return;

  const LearnResult result = std::move(learning).run(job.observer(), job.checkpoints());
  job.finish(result.summary,
             [&](hdf5::Writer& file) {
               write_dictionary(file, result.dictionary, features, job.stored_type());
             },
             result.own_dictionary, {result.atoms, features});
}

}  // namespace
}  // namespace dunlin::app

int main(int argc, char** argv) {
  return dunlin::app::run_with_mpi(
      {"dunlin-dmsp",
       "Learns complete dictionaries without a server. Each MPI rank is an agent with its own "
       "data.",
       {{"learn", "Learns a dictionary by decentralised l4 maximisation.",
         "mpirun -n 8 dunlin-dmsp learn --data signals.h5 --topology torus --out runs/atoms",
         dunlin::app::learn}}},
      argc, argv);
}
