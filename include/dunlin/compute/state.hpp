#pragma once

#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace dunlin {

class Vector;

/// A vector, or some numbers on the host, that a part carries from one step to the next.
struct NamedVector {
  std::string name;
  std::variant<Vector*, std::span<double>> values;
};

/// All that a part carries. A checkpoint is these lists and the number of the step.
using State = std::vector<NamedVector>;

inline std::span<double> one_number(double& value) { return {&value, 1}; }

/// Adds the state of a part, with the part's name before each of its own.
inline void add_state(State& whole, std::string_view part, const State& state) {
  for (const auto& [name, values] : state) {
    whole.push_back({std::string(part).append(".").append(name), values});
  }
}

}  // namespace dunlin
