#include "report/quantity.hpp"

#include "report/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace dunlin::report {

const std::vector<Quantity>& known_metrics() {
  using enum Quantity::Kind;
  static const std::vector<Quantity> all{{"test_accuracy", "Test accuracy", accuracy},
                                         {"test_rmse", "Test RMSE", loss},
                                         {"test_loss", "Test loss", loss},
                                         {"train_loss", "Training loss", loss},
                                         {"recovery_error", "Recovery error", error},
                                         {"atom_error", "Atom error", error},
                                         {"approximation_error", "Approximation error", loss},
                                         {"consensus_error", "Consensus error", error}};
  return all;
}

std::vector<Quantity> abscissas_of(std::string_view solver) {
  using enum Quantity::Kind;
  return {solver == "train" ? Quantity{"epoch", "Epochs", count}
                            : Quantity{"iteration", "Iterations", count},
          {"seconds", "Time", seconds},
          {"bytes_sent", "Sent per agent", bytes}};
}

Unit unit_for(Quantity::Kind kind, double value) {
  using enum Quantity::Kind;
  if (kind == accuracy) return {0.01, "%"};
  std::vector<Unit> units{{1, ""}};
  if (kind == seconds) units = {{1e-3, "ms"}, {1, "s"}, {60, "min"}, {3600, "h"}};
  if (kind == bytes) units = {{1, "B"}, {1e3, "kB"}, {1e6, "MB"}, {1e9, "GB"}, {1e12, "TB"}};
  while (units.size() > 1 && value < units.back().size * (kind == seconds ? 2 : 1))
    units.pop_back();
  return units.back();
}

std::string figure_text(Quantity::Kind kind, double value, double deviation) {
  using enum Quantity::Kind;
  if (!std::isfinite(value)) return number_text(value);
  const Unit unit = unit_for(kind, value);
  const double size = std::abs(value / unit.size);
  // What rounds up to 10.0 has that exponent.
  const int exponent = size == 0 ? 0 : static_cast<int>(std::floor(std::log10(size / 0.9995)));
  const int power = exponent < -3 || exponent > 6 ? exponent : 0;
  int decimals = kind == accuracy ? 1 : std::max(2 - exponent + power, 0);
  if (size == 0 || (kind == count && power == 0 && size == std::floor(size) && deviation == 0))
    decimals = 0;
  const double scale = unit.size * std::pow(10, power);
  std::string text =
      fmt::format("{}{:.{}f}", value < 0 ? "−" : "", std::abs(value) / scale, decimals);
  if (deviation > 0) text += fmt::format(" ± {:.{}f}", deviation / scale, decimals);
  if (power != 0) text = (deviation > 0 ? '(' + text + ')' : text) + "×" + power_of_ten(power);
  return fmt::format("{}{}{}", text, kind == seconds || kind == bytes ? " " : "", unit.symbol);
}

}  // namespace dunlin::report
