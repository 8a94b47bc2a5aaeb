#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace dunlin {

struct Metric {
  std::string name;
  std::variant<std::int64_t, double, bool> value;
};

/// Named figures in a fixed order: a row of metrics.csv, or summary.json.
using Metrics = std::vector<Metric>;

std::optional<double> find_metric(const Metrics& metrics, std::string_view name);

/// What a solver tells its caller while it runs. Either function may be empty.
struct Observer {
  /// After every step. `total` is an upper bound if the run stops when it converges.
  std::function<void(std::int64_t done, std::int64_t total)> on_step = {};
  /// After every epoch or iteration, with the same figures on all ranks.
  std::function<void(const Metrics&)> on_report = {};
};

}  // namespace dunlin
