#include "objective/evaluation.hpp"

#include "base/square.hpp"
#include "objective/targets.hpp"

#include <cmath>
#include <numeric>

namespace dunlin {

std::vector<double> predict(Model& model, const Vector& x, const Vector& statistics,
                            const Inputs& inputs, const Coding& coding,
                            std::vector<double>* all_outputs) {
  const std::size_t width = model.outputs();
  std::vector<double> predictions(inputs.samples.size());
  std::vector<std::size_t> rows;
  std::vector<double> outputs;
  for (std::size_t first = 0; first < predictions.size(); first += model.capacity()) {
    rows.resize(std::min(model.capacity(), predictions.size() - first));
    std::ranges::iota(rows, first);
    outputs.resize(rows.size() * width);
    model.predict(x, statistics, {inputs, rows}, outputs);
    if (all_outputs != nullptr)
      all_outputs->insert(all_outputs->end(), outputs.begin(), outputs.end());
    for (std::size_t i = 0; i < rows.size(); ++i) {
      predictions[first + i] = decode(coding, std::span(outputs).subspan(i * width, width));
    }
  }
  return predictions;
}

void Score::add(double prediction, double target) {
  ++count_;
  correct_ += prediction == target ? 1 : 0;
  if (loss_.task != Loss::Task::regression) return;
  double slope = 0;
  squares_ += square(prediction - target);
  losses_ += loss_.evaluate({&prediction, 1}, target, {&slope, 1});
}

Metrics Score::total(const Communicator& comm) const {
  const double count = comm.sum(count_);
  if (count == 0) return {};
  if (loss_.task != Loss::Task::regression) return {{"test_accuracy", comm.sum(correct_) / count}};
  return {{"test_rmse", std::sqrt(comm.sum(squares_) / count)},
          {"test_loss", comm.sum(losses_) / count}};
}

}  // namespace dunlin
