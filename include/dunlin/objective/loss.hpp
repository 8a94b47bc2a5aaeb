#pragma once

#include <dunlin/base/export.h>

#include <functional>
#include <span>
#include <string_view>

namespace dunlin {

/// What one sample costs.
struct Loss {
  enum class Task {
    classes,    ///< an output per class; the target is the class's index
    margins,    ///< the same, but two classes share one output, which is positive for the second
    regression  ///< one output
  };

  Task task = Task::regression;
  /// Returns the loss, and sets its subgradient with respect to the outputs.
  std::function<double(std::span<const double> outputs, double target, std::span<double> slope)>
      evaluate;
  /// Whether the slope is bounded, so that a large step cannot make the iterates explode.
  bool lipschitz = true;
  /// In regression with a bounded slope, its root mean square at the optimum.
  double slope = 1;
};

/// cross-entropy, hinge, absolute, squared or quantile:Q.
DUNLIN_API Loss loss_named(std::string_view name);

}  // namespace dunlin
