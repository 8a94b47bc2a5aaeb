#pragma once

#include <dunlin/api/learning.hpp>

#include "dictionary/whitening.hpp"

namespace dunlin {

/// An agent's samples on its device, in the coordinates that the agents have agreed on.
struct LearningData {
  /// Collective. It frees `own` as it goes, so the two together take little more than either.
  LearningData(Agent& agent, Samples own, const LearnOptions& options);

  dictionary::Coordinates coordinates;
  Vector samples;
  Eigen::Index n = 0;  ///< their length there
  bool white = true;
  double deviation = 1;  ///< over all agents' numbers

  std::int64_t outliers = 0;  ///< left out, over all agents

  // What preparing them has cost: the slowest agent's time, and the mean agent's bytes.
  double seconds = 0;
  double bytes_sent = 0;
};

}  // namespace dunlin
