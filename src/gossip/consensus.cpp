#include "gossip/consensus.hpp"

#include <cmath>
#include <utility>

namespace dunlin {

std::int64_t rounds_to_leave(double share, double rho) {
  return rho < share ? 1 : static_cast<std::int64_t>(std::log(share) / std::log(rho)) + 1;
}

Averager::Averager(Gossip& gossip, double rho, Device& device, std::size_t size)
    : rho_(rho), z_(device, size), before_(device, size), channel_(gossip, z_) {}

// Chebyshev's recurrence: a₀ = 1, a₁ = 1/ρ, aₜ₊₁ = 2aₜ/ρ − aₜ₋₁; t rounds leave 1/aₜ.
void Averager::average(std::span<double> values) {
  constexpr double left_at_the_end = 1e-15;
  before_.write(values);
  z_ = channel_.mix(before_, 0);
  double a_before = 1;
  double a = rho_ > 0 ? 1 / rho_ : HUGE_VAL;
  for (std::int64_t round = 1; 1 / a > left_at_the_end; ++round) {
    const double a_next = 2 * a / rho_ - a_before;
    const double momentum = a_before / a_next;
    before_ = (1 + momentum) * channel_.mix(z_, round) - momentum * before_;
    std::swap(z_, before_);
    a_before = std::exchange(a, a_next);
  }
  z_.read(values);
}

double measure_consensus(const Communicator& comm, const Vector& z, Vector& mean, double weight) {
  constexpr std::size_t chunk = 1 << 16;
  std::vector<double> own;
  std::vector<double> sum;
  double squares = 0;
  for (std::size_t first = 0; first < z.size(); first += chunk) {
    own.resize(Range{0, z.size()}.piece(first, chunk).size);
    z.read(own, first);
    sum = own;
    for (double& value : sum) value *= weight / comm.size();
    comm.sum(sum);
    for (std::size_t i = 0; i < own.size(); ++i) squares += (own[i] - sum[i]) * (own[i] - sum[i]);
    if (mean.size() > 0) mean.write(sum, first);
  }
  return std::sqrt(comm.mean(squares));
}

}  // namespace dunlin
