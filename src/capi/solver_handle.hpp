#pragma once

#include <dunlin/api/learning.hpp>
#include <dunlin/api/prediction.hpp>

#include "capi/boundary.hpp"

struct dunlin_solver {
  void forget_result() {
    figures.clear();
    predictor.reset();
    model.reset();
    dictionary.reset();
  }

  std::shared_ptr<dunlin::Agent> agent;

  dunlin_observer* on_step = nullptr;
  dunlin_observer* on_report = nullptr;
  void* observer_user = nullptr;
  dunlin_phi* phi = nullptr;
  void* phi_user = nullptr;
  std::optional<dunlin::Loss> loss = {};

  dunlin::Metrics figures = {};  ///< the last report, and then the summary
  std::optional<dunlin::SavedRun> model = {};
  std::unique_ptr<dunlin::Predictor> predictor = {};  ///< from the first prediction on
  std::optional<dunlin::LearnResult> dictionary = {};
};
