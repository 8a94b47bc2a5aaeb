#include "api/option_tables.hpp"
#include "api/predict_files.hpp"
#include "common/launch.hpp"
#include "common/source_options.hpp"
#include "dsgd/commands.hpp"
#include "io/data_file.hpp"
#include "io/run_folder.hpp"
#include "io/staged_data.hpp"

namespace dunlin::app {
namespace {

struct PredictCommand {
  std::string run;
  std::string data;
  std::string labels;
  std::string output;
  ImportRequest request;
  /// How threads divide a product decides its rounding, and their number would follow the ranks'.
  AgentOptions agent{.precision = {}, .threads = 1};
  bool scores = false;
  bool files = false;
  bool overwrite = false;

  Options options() {
    const Options own{
        option("run", "DIR", "a finished run of train", run),
        option("data", "PATH", "the samples, in any format that dunlin-data import reads", data),
        option("labels", "FILE", "their labels, if those are a file of their own", labels),
        option("output", "FILE", "the CSV file to write", output),
        flag("scores", "add a column for each class, with its probability or score", scores),
        flag("files", "add the column file, with the path of each image", files),
        flag("overwrite", "replace --output if it exists", overwrite)};
    Options device = device_options(agent);
    std::erase_if(device, [](const Option& option) { return option.name == "seed"; });
    return joined({own, staging_options(request), device});
  }
};

/// The source as the root has it.
DataSource shared_source(const Communicator& comm, DataSource source) {
  for (std::string* text : {&source.path, &source.x, &source.y}) *text = comm.broadcast(*text);
  return source;
}

/// A file that has the datasets which the run's --x and --y named is read as the run's was.
void choose_datasets(const Path& config_file, ImportRequest& request) {
  const Settings run = parse_toml(read_file(config_file), config_file.string()).options;
  if (!run.contains("x") || !run.contains("y") || !is_dataset(request.input)) return;
  const hdf5::Reader file(list_data_files(request.input)[0]);
  const std::string x = to_text(run.at("x"));
  const std::string y = to_text(run.at("y"));
  if (!request.x.empty() && request.x != x) return;
  if (file.has(x)) request.x = x;
  if (file.has(y) && request.y.empty() && request.labels.empty() && !request.no_label)
    request.y = y;
}

/// A table serves a model of images only if each row is an image's values.
void stage(std::optional<StagedData>& data, const PredictCommand& command, Shape shape) {
  try {
    data.emplace(command.request, command.output);
  } catch (const Error& error) {
    if (error.status() != Status::bad_input || shape.pixels() == 1 ||
        !looks_like_table(command.data))
      throw;
    refuse("{} is a table, and the model takes images of {}, or rows of their {} values: {}",
           command.data, to_string(shape), shape.size(), error.what());
  }
  if (command.files && data->images().empty())
    refuse("--files needs an image or a folder of images, and {} is neither", command.data);
}

void print_summary(const std::string& output, const Metrics& summary) {
  std::string line =
      fmt::format("{}: {:.0f} predictions", output, *find_metric(summary, "samples"));
  for (const auto& [name, value] : std::span(summary).subspan(1)) {
    line += fmt::format("  {} {:.6g}", name, std::get<double>(value));
  }
  fmt::print("{}", line);
}

}  // namespace

void predict(const Arguments& arguments) {
  PredictCommand command;
  parse(arguments, command.options());
  require_whole_job();
  require(command.run, "--run");
  require(command.data, "--data");
  require(command.output, "--output");
  const Communicator comm(MPI_COMM_WORLD);
  SavedRun run;
  comm.together([&] { run = load_run(command.run); });
  if (command.agent.precision.empty()) command.agent.precision = run.precision;
  Agent agent(MPI_COMM_WORLD, command.agent);

  std::optional<StagedData> data;
  std::optional<PredictionsFile> out;
  comm.on_root([&] {
    const auto scores = command.scores ? score_names(run) : std::vector<std::string>();
    const Path result = finished_result(command.run);
    const Path config = config_path(result.parent_path());
    prepare_output(command.output, command.overwrite,
                   {command.data, command.labels, result, config});
    ImportRequest& request = command.request;
    request.input = command.data;
    request.labels = command.labels;
    request.like =
        read_columns(hdf5::Reader(result)).value_or(Columns{.features = run.result.shape.size()});
    choose_datasets(config, request);
    stage(data, command, run.result.shape);
    if (data->source().path == command.data) require_same_columns(result, command.data);
    const bool classifies = !run.result.coding.classes.empty();
    out.emplace(command.output, classifies ? run.result.label_names : std::vector<std::string>(),
                scores, command.files ? data->images() : std::vector<Path>());
  });
  const Metrics summary =
      predict_files(agent, run, shared_source(comm, data ? data->source() : DataSource{}),
                    command.data, command.scores, out ? &*out : nullptr);
  comm.on_root([&] {
    out->commit();
    print_summary(command.output, summary);
    fmt::print("{}\n", data->remarks());
  });
}

}  // namespace dunlin::app
