#include "api/training_data.hpp"

#include "api/checks.hpp"
#include "api/sparse_data.hpp"
#include "base/choice.hpp"
#include "base/resources.hpp"
#include "base/square.hpp"
#include "data/sparse.hpp"
#include "data/statistics.hpp"
#include "io/text.hpp"
#include "objective/targets.hpp"

#include <algorithm>
#include <cmath>

namespace dunlin {
namespace {

/// Checked, and in the form that the model takes.
Samples prepare_samples(const Agent& agent, const TrainOptions& options, Samples samples,
                        const TrainResult* start) {
  constexpr double bytes_per_feature = 100;
  const Communicator& comm = agent.comm();
  check_samples(comm, samples, /*with_targets=*/true);
  if (!samples.sparse) return samples;
  if (start != nullptr && start->scaling.mean.size() >= samples.shape.size()) {
    fit_features(samples, {.channels = start->scaling.mean.size()});
  }
  if (!takes_sparse(agent, options)) require_dense(comm, samples);
  comm.together([&] {
    require_own_memory(
        bytes_per_feature * static_cast<double>(samples.shape.size()),
        fmt::format("a model of the {} features of {}", samples.shape.size(), samples.name));
  });
  return samples;
}

Scaling agree_on_scaling(const Communicator& comm, const Samples& samples, bool standardize) {
  if (!standardize) return no_scaling(samples.shape.channels);
  Scaling scaling = measure_scaling(samples, [&](std::span<double> sums) { comm.sum(sums); });
  if (first_not_finite(scaling.deviation)) refuse("the values of {} are too large", samples.name);
  return scaling;
}

auto among(const std::vector<double>& classes) {
  return [&classes](double label) {
    return !std::isnan(label) && std::binary_search(classes.begin(), classes.end(), label);
  };
}

template <class T>
double place_of(const T& item, const std::vector<T>& list) {
  const auto found = std::ranges::find(list, item);
  return found == list.end() ? NAN : static_cast<double>(found - list.begin());
}

/// In another spelling if need be, as within one table.
double place_of_name(const std::string& name, const std::vector<std::string>& names) {
  if (const double exact = place_of(name, names); !std::isnan(exact)) return exact;
  std::vector<std::string> keys(names.size());
  std::ranges::transform(names, keys.begin(), value_key);
  return place_of(value_key(name), keys);
}

/// None, unless every name is a number.
std::vector<double> as_numbers(const std::vector<std::string>& names) {
  std::vector<double> numbers;
  for (const std::string_view name : names) {
    const auto number = parse_number<double>(name.substr(name.starts_with('+') ? 1 : 0));
    if (!number) return {};
    numbers.push_back(*number);
  }
  return numbers;
}

const Scaling& adopt_scaling(const TrainResult& start, const Samples& samples) {
  const Scaling& scaling = start.scaling;
  const std::size_t channels = samples.shape.channels;
  if (scaling.mean.size() != channels || scaling.deviation.size() != channels) {
    refuse("the run to start from took {} features or channels, and {} has {}", scaling.mean.size(),
           samples.name, channels);
  }
  return scaling;
}

const Coding& adopt_coding(const Communicator& comm, const TrainResult& start, Samples& samples,
                           Loss::Task task) {
  const auto& classes = start.coding.classes;
  if (classes.empty() != (task == Loss::Task::regression)) {
    refuse("the run to start from was a {}, and this --loss is not for one",
           classes.empty() ? "regression" : "classification");
  }
  comm.together([&] {
    if (classes.empty()) return;
    adopt_labels(samples, start.label_names);
    if (std::all_of(samples.targets.begin(), samples.targets.end(), among(classes))) return;
    refuse("{} has a label that the run to start from had not", samples.name);
  });
  if (!start.label_names.empty()) samples.label_names = start.label_names;
  return start.coding;
}

}  // namespace

void adopt_labels(Samples& test, const std::vector<std::string>& names) {
  if (names == test.label_names) return;
  if (test.label_names.empty()) {
    const std::vector<double> numbers = as_numbers(names);
    if (numbers.empty()) return;
    for (double& label : test.targets) label = place_of(label, numbers);
  } else {
    std::vector<double> labels =
        names.empty() ? as_numbers(test.label_names) : std::vector<double>();
    if (names.empty() && labels.empty()) return;
    for (std::size_t k = labels.size(); k < test.label_names.size(); ++k) {
      labels.push_back(place_of_name(test.label_names[k], names));
    }
    for (double& label : test.targets) {
      const bool named = label >= 0 && label < static_cast<double>(labels.size());
      label = named ? labels[static_cast<std::size_t>(label)] : NAN;
    }
  }
  test.label_names = names;
}

TrainingData::TrainingData(const Agent& agent, const TrainOptions& options, Loss::Task task,
                           Samples own, std::optional<Samples> own_test, const TrainResult* start)
    : samples(prepare_samples(agent, options, std::move(own), start)),
      test(std::move(own_test)),
      mean_size(agent.comm().mean(static_cast<double>(samples.size()))),
      scaling(start != nullptr ? adopt_scaling(*start, samples)
                               : agree_on_scaling(agent.comm(), samples, options.standardize)),
      coding(start != nullptr ? adopt_coding(agent.comm(), *start, samples, task)
                              : agree_on_coding(agent.comm(), samples, task, options.standardize)),
      inputs(samples, scaling) {
  if (options.augment && samples.shape.pixels() == 1) {
    refuse("--augment needs images, and {} holds rows of {} features", samples.name,
           samples.shape.size());
  }
  if (test) adopt_test(agent.comm());
}

void TrainingData::adopt_test(const Communicator& comm) {
  check_samples(comm, *test, /*with_targets=*/true);
  fit_features(*test, samples.shape);
  if (test->shape != samples.shape) {
    refuse("{} has samples of size {}, but {} has samples of size {}", test->name,
           to_string(test->shape), samples.name, to_string(samples.shape));
  }
  if (!samples.sparse) require_dense(comm, *test);
  comm.together([&] { adopt_labels(*test, samples.label_names); });
  if (!coding.classes.empty() &&
      !comm.any(std::any_of(test->targets.begin(), test->targets.end(), among(coding.classes)))) {
    refuse("none of the labels of {} occurs in {}", test->name, samples.name);
  }
}

double TrainingData::mean_squared_target(const Communicator& comm) const {
  double squares = 0;
  for (const double target : samples.targets) squares += square(encode(coding, target));
  return comm.mean(squares) / mean_size;
}

}  // namespace dunlin
