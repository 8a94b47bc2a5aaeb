#include "objective/targets.hpp"

#include "base/fail.hpp"
#include "data/statistics.hpp"

#include <algorithm>
#include <cmath>

namespace dunlin {
namespace {

constexpr std::size_t most_classes = 100'000;
constexpr std::string_view advice = "for regression, choose --loss squared, absolute or quantile:Q";

std::vector<double> classes_among(std::vector<double> labels, std::string_view name) {
  std::sort(labels.begin(), labels.end());
  labels.erase(std::unique(labels.begin(), labels.end()), labels.end());
  for (const double label : labels) {
    if (label == std::floor(label)) continue;
    refuse("{} has the label {}, which is not a whole number; {}", name, label, advice);
  }
  if (labels.size() > most_classes) {
    refuse("{} has more than {} different labels; {}", name, most_classes, advice);
  }
  return labels;
}

/// Prices, say: many labels, far from consecutive, with few samples each.
bool look_like_quantities(const std::vector<double>& labels, double samples) {
  const auto count = static_cast<double>(labels.size());
  return count > 50 && labels.back() - labels.front() > 10 * count && samples < 10 * count;
}

}  // namespace

Coding agree_on_coding(const Communicator& comm, const Samples& samples, Loss::Task task,
                       bool standardize) {
  Coding coding;
  if (task == Loss::Task::regression) {
    if (!standardize) return coding;
    const Scaling scaling = measure_scaling({Shape{}, samples.targets},
                                            [&](std::span<double> sums) { comm.sum(sums); });
    return {.classes = {}, .mean = scaling.mean[0], .deviation = scaling.deviation[0]};
  }
  comm.together([&] { coding.classes = classes_among(samples.targets, samples.name); });
  coding.classes = classes_among(comm.concatenate(coding.classes), samples.name);
  if (coding.classes.size() < 2) {
    refuse("{} has only the label {}, and a classifier needs two", samples.name, coding.classes[0]);
  }
  const double count = comm.sum(static_cast<double>(samples.targets.size()));
  if (!comm.any(!samples.label_names.empty()) && look_like_quantities(coding.classes, count)) {
    refuse(
        "{} has {} different labels from {} to {} in {} samples, which look like quantities; {}. "
        "If they are classes, number them from 0, or import their column as --categorical",
        samples.name, coding.classes.size(), coding.classes.front(), coding.classes.back(), count,
        advice);
  }
  return coding;
}

std::size_t count_outputs(const Coding& coding, Loss::Task task) {
  if (task == Loss::Task::regression) return 1;
  return task == Loss::Task::margins && coding.classes.size() == 2 ? 1 : coding.classes.size();
}

double encode(const Coding& coding, double target) {
  const auto& classes = coding.classes;
  if (classes.empty()) return (target - coding.mean) / coding.deviation;
  return static_cast<double>(std::lower_bound(classes.begin(), classes.end(), target) -
                             classes.begin());
}

double decode(const Coding& coding, std::span<const double> outputs) {
  if (coding.classes.empty()) return coding.mean + coding.deviation * outputs[0];
  if (outputs.size() == 1) return coding.classes[outputs[0] > 0 ? 1 : 0];
  return coding.classes[std::max_element(outputs.begin(), outputs.end()) - outputs.begin()];
}

}  // namespace dunlin
