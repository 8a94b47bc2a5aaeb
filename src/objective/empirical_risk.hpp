#pragma once

#include <dunlin/objective/coding.hpp>
#include <dunlin/objective/loss.hpp>
#include <dunlin/objective/objective.hpp>

#include "data/batches.hpp"
#include "objective/model.hpp"

#include <functional>

namespace dunlin {

/// weight × (the mean loss of a minibatch) + penalties.
class EmpiricalRisk final : public Objective {
 public:
  struct Terms {
    Loss loss;
    Penalty penalty;
    /// d·mᵢ/m, so that every sample counts equally however the shards differ.
    double weight = 1;
    /// Draws a step's augmentations, if there are any.
    std::function<void(std::int64_t, std::span<Augmentation>)> augment = {};
  };

  EmpiricalRisk(Model& model, const Inputs& inputs, const Coding& coding, Batches batches,
                Terms terms);

  double subgradient(const Vector& x, Step k, Vector& g) override;

 private:
  double data_term(const Vector& x, std::int64_t step, Vector& g);

  Model& model_;
  const Inputs& inputs_;
  Batches batches_;
  Terms terms_;
  std::vector<double> targets_;
  std::vector<Augmentation> augmentations_;
  std::vector<double> outputs_;
  std::vector<double> slopes_;
};

}  // namespace dunlin
