#include "api/encoding.hpp"
#include "common/launch.hpp"
#include "common/source_options.hpp"
#include "dmsp/commands.hpp"
#include "io/run_folder.hpp"
#include "io/staged_data.hpp"

namespace dunlin::app {

void encode(const Arguments& arguments) {
  std::string run;
  std::string data;
  ImportRequest request;
  double threshold = 0;
  std::string output;
  bool overwrite = false;
  const Options own{
      option("run", "DIR", "a finished run of learn", run),
      option("data", "PATH", "the samples, in any format that dunlin-data import reads", data),
      option("threshold", "T", "write codes of a smaller magnitude as 0", threshold),
      option("output", "FILE", "the HDF5 file to write", output),
      flag("overwrite", "replace --output if it exists", overwrite)};
  parse(arguments, joined({own, staging_options(request)}));
  require_whole_job();
  require(run, "--run");
  require(data, "--data");
  require(output, "--output");
  require_range("threshold", threshold, 0, HUGE_VAL);
  // The file sets the pace, so one rank streams it.
  const Communicator comm(MPI_COMM_WORLD);
  comm.on_root([&] {
    const Path result = finished_result(run);
    prepare_output(output, overwrite, {data});
    request.input = data;
    request.like = Columns{.features = hdf5::Reader(result).open("dictionary").row_size()};
    const StagedData staged(request, output);
    const std::size_t rows = write_codes(result, {staged.source().path, staged.source().x, {}},
                                         threshold, output, overwrite);
    fmt::print("{}: the codes of {} samples\n", output, rows);
  });
}

}  // namespace dunlin::app
