#include "api/encoding.hpp"
#include "common/launch.hpp"
#include "dmsp/commands.hpp"
#include "io/run_folder.hpp"

namespace dunlin::app {

void encode(const Arguments& arguments) {
  std::string run;
  DataSource source{.path = {}, .y = {}};
  double threshold = 0;
  std::string output;
  bool overwrite = false;
  parse(arguments, {option("run", "DIR", "a finished run of learn", run),
                    option("data", "PATH", "an HDF5 file, or a folder of shard-*.h5", source.path),
                    option("x", "NAME", "the dataset that holds the samples", source.x),
                    option("threshold", "T", "write codes of a smaller magnitude as 0", threshold),
                    option("output", "FILE", "the HDF5 file to write", output),
                    flag("overwrite", "replace --output if it exists", overwrite)});
  require_whole_job();
  require(run, "--run");
  require(source.path, "--data");
  require(output, "--output");
  require_range("threshold", threshold, 0, HUGE_VAL);
  // The file sets the pace, so one rank streams it.
  const Communicator comm(MPI_COMM_WORLD);
  comm.on_root([&] {
    const std::size_t rows =
        write_codes(finished_result(run), source, threshold, output, overwrite);
    fmt::print("{}: the codes of {} samples\n", output, rows);
  });
}

}  // namespace dunlin::app
