#pragma once

#include <dunlin/base/export.h>

#include <cstdint>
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

DUNLIN_API std::optional<double> find_metric(const Metrics& metrics, std::string_view name);

}  // namespace dunlin
