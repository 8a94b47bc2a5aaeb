#include "objective/empirical_risk.hpp"

#include "objective/targets.hpp"

#include <utility>

namespace dunlin {

EmpiricalRisk::EmpiricalRisk(Model& model, const Inputs& inputs, const Coding& coding,
                             Batches batches, Terms terms)
    : model_(model),
      inputs_(inputs),
      batches_(std::move(batches)),
      terms_(std::move(terms)),
      targets_(inputs.samples.targets),
      augmentations_(terms_.augment ? batches_.size() : 0),
      outputs_(model.capacity() * model.outputs()),
      slopes_(outputs_.size()) {
  for (double& target : targets_) target = encode(coding, target);
}

double EmpiricalRisk::subgradient(const Vector& x, Step k, Vector& g) {
  const double value = data_term(x, k.index, g);
  if (terms_.penalty.l1 == 0 && terms_.penalty.l2 == 0) return value;
  return value + x.device().add_penalties(x, model_.weights(), terms_.penalty, g);
}

double EmpiricalRisk::data_term(const Vector& x, std::int64_t step, Vector& g) {
  const auto rows = batches_.rows(step);
  if (rows.empty()) {
    g = 0 * x;
    return 0;
  }
  if (terms_.augment) terms_.augment(step, augmentations_);
  const double scale = terms_.weight / static_cast<double>(rows.size());
  const std::size_t width = model_.outputs();
  double sum = 0;
  for (std::size_t first = 0; first < rows.size(); first += model_.capacity()) {
    const std::size_t count = std::min(model_.capacity(), rows.size() - first);
    Batch batch{inputs_, rows.subspan(first, count)};
    if (terms_.augment) batch.augmentations = std::span(augmentations_).subspan(first, count);
    const auto outputs = std::span(outputs_).first(count * width);
    const auto slopes = std::span(slopes_).first(count * width);
    model_.forward(x, batch, outputs);
    for (std::size_t i = 0; i < count; ++i) {
      sum += terms_.loss.evaluate(outputs.subspan(i * width, width), targets_[batch.rows[i]],
                                  slopes.subspan(i * width, width));
    }
    for (double& slope : slopes) slope *= scale;
    model_.backward(x, slopes, g, first > 0);
  }
  return scale * sum;
}

}  // namespace dunlin
