#include <dunlin/base/metrics.hpp>

namespace dunlin {

std::optional<double> find_metric(const Metrics& metrics, std::string_view name) {
  for (const Metric& metric : metrics) {
    if (metric.name != name) continue;
    return std::visit([](auto value) { return static_cast<double>(value); }, metric.value);
  }
  return std::nullopt;
}

}  // namespace dunlin
