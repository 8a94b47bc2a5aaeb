#include <dunlin/api/training.hpp>

#include "api/result_files.hpp"
#include "base/choice.hpp"
#include "common/job.hpp"
#include "dsgd/commands.hpp"
#include "io/columns.hpp"
#include "io/data_file.hpp"
#include "io/text.hpp"

namespace dunlin::app {
namespace {

/// Texts are numbered in name order, which is no quantity: high would lie below low.
void require_numeric_target(const Columns& columns, const std::string& path,
                            const std::string& loss) {
  if (!columns.label || loss_named(loss).task != Loss::Task::regression) return;
  const Column& label = columns.table[*columns.label];
  if (label.categories.size() <= 2) return;
  refuse("--loss {} needs numbers, and the label of {}, {}, has the categories {}", loss, path,
         excerpt(label.name), excerpts(label.categories));
}

}  // namespace

void train(const Arguments& arguments) {
  TrainOptions options;
  std::string test_path;
  std::string preset;
  const Option test_option =
      option("test", "PATH", "data to score the agents' mean model on, at each report", test_path);
  Job job("train", joined({{test_option}, train_options(options), {preset_option(preset)}}));
  job.parse(arguments, [&] {
    apply_preset(preset, options);
    return preset;
  });

  Samples data = job.load("training-data", job.source().path, /*with_targets=*/true);
  std::optional<Columns> columns;
  job.agent().comm().on_root([&] {
    columns = read_columns(hdf5::Reader(list_data_files(job.source().path)[0]));
    if (columns) require_numeric_target(*columns, job.source().path, options.loss);
  });
  std::optional<Samples> test;
  if (!test_path.empty()) test = job.load("test-data", test_path, /*with_targets=*/true);
  std::optional<TrainResult> start;
  job.load_start(
      [&](const Path& path) { return std::span(start.emplace(read_model(path)).parameters); });
  job.keep_earlier_choices();
  Training training(job.agent(), options, std::move(data), std::move(test),
                    start ? &*start : nullptr);
  const bool starts = std::exchange(start, std::nullopt).has_value();
  options = training.options();
  if (!job.begin()) return;
  if (lower_case(options.init) == "zeros" && lower_case(options.model) != "linear" && !starts) {
    job.warn("From --init zeros no gradient passes a ReLU, so only the last biases will learn.");
  }

  const TrainResult result = job.run(training);
  const auto write = [&](hdf5::Writer& file) {
    write_model(file, options, result, stored_type(job.agent()));
    if (columns && columns->features == result.shape.size()) write_columns(file, *columns);
  };
  job.finish(result.summary, write, result.own_parameters, {result.parameters.size()});
}

}  // namespace dunlin::app
