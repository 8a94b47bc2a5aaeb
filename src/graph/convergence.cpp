#include "graph/convergence.hpp"

#include "graph/spectrum.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace dunlin {
namespace {

constexpr int most_agents_for_eigenvalues = 1024;

/// Products with the schedule's matrices.
class Rounds {
 public:
  explicit Rounds(const MixingSchedule& schedule) : schedule_(schedule) {
    for (int round = 0; round < std::max(schedule.topology().period, 1); ++round) {
      matrices_.push_back(schedule.matrix(round));
    }
  }

  void multiply(std::int64_t round, std::span<const double> z, std::span<double> mixed) {
    if (drawn()) matrices_[0] = schedule_.matrix(round);
    const std::vector<Neighbourhood>& rows = matrices_[round % matrices_.size()];
    for (std::size_t i = 0; i < z.size(); ++i) {
      const Neighbourhood& row = rows[i];
      double sum = row.row_sum * z[i];
      for (std::size_t j = 0; j < row.sources.size(); ++j)
        sum += row.weights[j] * (z[row.sources[j]] - z[i]);
      mixed[i] = sum;
    }
  }

  /// The rounds that take about a second, and at least a few.
  std::int64_t affordable() const {
    double work = 0;
    for (const Neighbourhood& row : matrices_[0])
      work += 4 + static_cast<double>(row.sources.size());
    if (drawn()) work = 1000 * work + 50 * std::pow(schedule_.agents(), 2);
    return static_cast<std::int64_t>(std::clamp(1e9 / work, 8.0, 1e6));
  }

 private:
  bool drawn() const { return schedule_.topology().period == Topology::never_repeats; }

  const MixingSchedule& schedule_;
  std::vector<std::vector<Neighbourhood>> matrices_;
};

/// Entry k is the logarithm of what k rounds leave of a random disagreement. It ends at `floor`.
std::vector<double> decay(const MixingSchedule& schedule, double floor, std::int64_t most_rounds) {
  Rounds rounds(schedule);
  std::vector<double> z = random_disagreement(schedule.agents());
  std::vector<double> mixed(z.size());
  std::vector<double> left{0};
  most_rounds = std::min(most_rounds, rounds.affordable());
  for (std::int64_t round = 0; round < most_rounds && left.back() >= floor; ++round) {
    rounds.multiply(round, z, mixed);
    std::swap(z, mixed);
    const double length = deflate(z);
    left.push_back(length > 1e-12 ? left.back() + std::log(length) : -HUGE_VAL);
    if (length <= 1e-12) break;
  }
  return left;
}

/// Per round, over the second half.
double late_slope(const std::vector<double>& left) {
  const std::size_t half = (left.size() - 1) / 2;
  return (left.back() - left[half]) / static_cast<double>(left.size() - 1 - half);
}

std::int64_t whole_rounds(double rounds) {
  constexpr double most = 1e15;
  return static_cast<std::int64_t>(rounds >= 0 && rounds < most ? rounds : most) + 1;
}

}  // namespace

bool rho_is_estimated(const MixingSchedule& schedule) {
  return schedule.topology().period == Topology::never_repeats ||
         (!schedule.fixed_and_symmetric() && schedule.agents() > most_agents_for_eigenvalues);
}

double rho(const MixingSchedule& schedule) {
  if (schedule.agents() == 1) return 0;
  if (rho_is_estimated(schedule)) return std::exp(late_slope(decay(schedule, -HUGE_VAL, 2000)));
  Rounds rounds(schedule);
  if (schedule.fixed_and_symmetric()) {
    return second_eigenvalue(schedule.agents(), std::bind_front(&Rounds::multiply, &rounds, 0));
  }
  const int period = schedule.topology().period;
  const auto over_period = [&](std::span<const double> z, std::span<double> mixed) {
    std::vector<double> before(z.begin(), z.end());
    for (int round = 0; round < period; ++round) {
      rounds.multiply(round, before, mixed);
      before.assign(mixed.begin(), mixed.end());
    }
  };
  return std::pow(second_eigenvalue_unsymmetric(schedule.agents(), over_period), 1.0 / period);
}

std::int64_t rounds_to_leave(double share, const MixingSchedule& schedule) {
  if (schedule.agents() == 1) return 1;
  if (schedule.fixed_and_symmetric()) return plain_rounds_to_leave(share, rho(schedule));
  const double floor = std::log(share);
  const std::vector<double> left = decay(schedule, floor, 1'000'000);
  const std::int64_t counted = std::ssize(left) - 1;
  if (left.back() < floor) return counted;
  return counted + whole_rounds((floor - left.back()) / late_slope(left));
}

std::int64_t plain_rounds_to_leave(double share, double rho) {
  return rho < share ? 1 : whole_rounds(std::log(share) / std::log(rho));
}

// t rounds leave 1 / cosh(t acosh(1/ρ)).
std::int64_t chebyshev_rounds_to_leave(double share, double rho) {
  return rho < share ? 1 : whole_rounds(std::acosh(1 / share) / std::acosh(1 / rho));
}

}  // namespace dunlin
