#include "api/result_files.hpp"

#include "api/train_options.hpp"
#include "base/fail.hpp"
#include "data/statistics.hpp"
#include "io/hdf5_reader.hpp"
#include "nn/tensors.hpp"

#include <array>

namespace dunlin {
namespace {

/// Empty lists are not stored.
std::vector<double> stored_list(const hdf5::Reader& file, const std::string& name) {
  if (!file.has(name)) return {};
  const hdf5::Array array = file.open(name);
  std::vector<double> values = array.read_all<double>();
  if (first_not_finite(values)) refuse("{} has a NaN or an infinity", array.name());
  return values;
}

}  // namespace

hid_t stored_type(Agent& agent) {
  return agent.device().precision() == Precision::f64 ? H5T_NATIVE_DOUBLE : H5T_NATIVE_FLOAT;
}

void write_model(hdf5::Writer& file, const TrainOptions& options, const TrainResult& result,
                 hid_t type) {
  file.write_list("parameters", result.parameters, type);
  file.write_list("batch_norm_statistics", result.statistics, type);
  for (const nn::Tensor& tensor : nn::tensors_of(plan_of(options, result.shape, result.coding))) {
    file.alias("layers/" + tensor.name, {tensor.shape.begin(), tensor.shape.end()},
               tensor.is_statistic ? "batch_norm_statistics" : "parameters", tensor.first);
  }
  file.write_list("input_mean", result.scaling.mean);
  file.write_list("input_deviation", result.scaling.deviation);
  file.write_list("classes", result.coding.classes);
  file.write_list("label_names", result.label_names);
  if (!result.coding.classes.empty()) return;
  file.write_list("target_mean", std::array{result.coding.mean});
  file.write_list("target_deviation", std::array{result.coding.deviation});
}

TrainResult read_model(const Path& path) {
  const hdf5::Reader file(path);
  TrainResult result;
  result.parameters = stored_list(file, "parameters");
  if (result.parameters.empty()) refuse("{} is not the result of a training run", path.string());
  result.statistics = stored_list(file, "batch_norm_statistics");
  result.scaling = {stored_list(file, "input_mean"), stored_list(file, "input_deviation")};
  result.coding.classes = stored_list(file, "classes");
  for (const double mean : stored_list(file, "target_mean")) result.coding.mean = mean;
  for (const double spread : stored_list(file, "target_deviation"))
    result.coding.deviation = spread;
  if (file.has("label_names")) result.label_names = file.open("label_names").read_strings();
  return result;
}

void write_dictionary(hdf5::Writer& file, const LearnResult& result, hid_t type) {
  file.write("dictionary", result.dictionary, {result.atoms, result.offset.size()}, type);
  file.write_list("offset", result.offset);
}

std::vector<double> read_offset(const Path& path, std::size_t features) {
  std::vector<double> offset = stored_list(hdf5::Reader(path), "offset");
  offset.resize(features);
  return offset;
}

std::vector<double> read_dictionary(const Path& path, std::size_t features) {
  const hdf5::Reader file(path);
  if (!file.has("dictionary")) refuse("{} is not the result of dictionary learning", path.string());
  const std::size_t stored = file.open("dictionary").row_size();
  if (stored != features) {
    refuse("the atoms of {} have {} features, and the samples {}", path.string(), stored, features);
  }
  return stored_list(file, "dictionary");
}

}  // namespace dunlin
