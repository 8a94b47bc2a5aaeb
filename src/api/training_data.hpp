#pragma once

#include <dunlin/api/training.hpp>

#include "data/inputs.hpp"

namespace dunlin {

/// An agent's samples, with all that the agents have agreed about them.
struct TrainingData {
  /// Collective. The scaling and the classes are those of `start`, if there is one.
  TrainingData(const Agent& agent, const TrainOptions& options, Loss::Task task, Samples own,
               std::optional<Samples> own_test, const TrainResult* start);
  TrainingData(const TrainingData&) = delete;
  TrainingData& operator=(const TrainingData&) = delete;

  /// d·mᵢ/m, by which this agent scales its loss.
  double weight() const { return static_cast<double>(samples.size()) / mean_size; }

  std::int64_t steps_per_epoch(std::size_t batch) const {
    return static_cast<std::int64_t>(std::max(mean_size / static_cast<double>(batch), 1.0));
  }

  /// Collective. As the loss sees them.
  double mean_squared_target(const Communicator& comm) const;

  Samples samples;
  std::optional<Samples> test;
  double mean_size;  ///< m / d
  Scaling scaling;
  Coding coding;
  Inputs inputs;

 private:
  void adopt_test(const Communicator& comm);
};

/// Two imports number their classes differently if one lacks a class, so names decide. A class that
/// training has not seen gets a label that no prediction has. The name 3 matches a plain 3.
void adopt_labels(Samples& test, const std::vector<std::string>& names);

}  // namespace dunlin
