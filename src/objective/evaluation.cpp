#include "objective/evaluation.hpp"

#include "objective/targets.hpp"

#include <cmath>
#include <numeric>

namespace dunlin {

std::vector<double> predict(Model& model, const Vector& x, const Vector& statistics,
                            const Inputs& inputs, const Coding& coding) {
  const std::size_t width = model.outputs();
  std::vector<double> predictions(inputs.samples.size());
  std::vector<std::size_t> rows;
  std::vector<double> outputs;
  for (std::size_t first = 0; first < predictions.size(); first += model.capacity()) {
    rows.resize(std::min(model.capacity(), predictions.size() - first));
    std::iota(rows.begin(), rows.end(), first);
    outputs.resize(rows.size() * width);
    model.predict(x, statistics, {inputs, rows}, outputs);
    for (std::size_t i = 0; i < rows.size(); ++i) {
      predictions[first + i] = decode(coding, std::span(outputs).subspan(i * width, width));
    }
  }
  return predictions;
}

Metric score_predictions(const Communicator& comm, std::span<const double> predictions,
                         std::span<const double> targets, const Coding& coding) {
  double correct = 0;
  double squares = 0;
  for (std::size_t i = 0; i < targets.size(); ++i) {
    correct += predictions[i] == targets[i] ? 1 : 0;
    squares += std::pow(predictions[i] - targets[i], 2);
  }
  const double count = comm.sum(static_cast<double>(targets.size()));
  if (coding.classes.empty()) return {"test_rmse", std::sqrt(comm.sum(squares) / count)};
  return {"test_accuracy", comm.sum(correct) / count};
}

}  // namespace dunlin
