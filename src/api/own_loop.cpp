#include "api/own_loop.hpp"

#include "base/choice.hpp"
#include "base/fail.hpp"
#include "comm/check.hpp"
#include "data/statistics.hpp"

#include <cmath>

namespace dunlin {
namespace {

std::string amount(std::size_t size, Precision precision) {
  return fmt::format("{} {}", size, precision == Precision::f64 ? "doubles" : "floats");
}

void require_address(const void* data, const Vector& like, std::string_view name) {
  if (data != nullptr || like.size() == 0) return;
  refuse("{} must be an array of {} floats or doubles", name, like.size());
}

}  // namespace

Vector agreed_view(Agent& agent, Buffer x) {
  constexpr std::size_t most_elements = std::size_t{1} << 40;
  std::optional<Vector> view;
  agent.comm().together([&] {
    // As a negative count gives, or an assumed-size array of Fortran's.
    if (x.size > most_elements)
      refuse("x cannot have {} elements", static_cast<std::ptrdiff_t>(x.size));
    Device& device = x.device != nullptr ? *x.device : agent.host_device(x.precision);
    view = Vector::view(device, x.data, x.size);
    require_address(x.data, *view, "x");
  });
  agent.comm().require_same({amount(x.size, x.precision)});
  return *std::move(view);
}

void require_common_start(const Communicator& comm, const Vector& x, std::string_view method) {
  if (lower_case(method) != "all-reduce") return;
  const auto own = static_cast<double>(checksum(x.to_host()));
  if (comm.min(own) != comm.max(own))
    refuse("all-reduce does not mix x, so x must start the same on all ranks");
}

double finite_subgradient(Objective& objective, const Vector& x, Step k, Vector& g, int rank) {
  const double value = objective.subgradient(x, k, g);
  if (std::isfinite(value) && std::isfinite(norm(g))) return value;
  throw Error(Status::diverged,
              fmt::format("diverged at step {} on agent {}: its {} is not finite", k.index + 1,
                          rank, std::isfinite(value) ? "subgradient" : "objective"));
}

void OwnLoop::begin(Buffer x, const std::function<void()>& prepare) {
  x_ = agreed_view(agent_, x);
  on_host_ = x.device == nullptr;
  agent_.comm().together(prepare);
}

void OwnLoop::step(Buffer buffer, const std::function<void()>& work,
                   const std::function<void()>& inspect) {
  require_running_mpi();
  bind(buffer);
  watch(work);
  if (inspect) failure_.inspect(done_, inspect);
  if (failed() && done_ > 0) *x_ = NAN * *x_;
  // Most mistakes show in the first step, and all ranks hear of those at once.
  if (++done_ >= next_word_) share(/*waits=*/done_ == 1);
}

void OwnLoop::finish() {
  require_running_mpi();
  share(/*waits=*/true);
}

void OwnLoop::require_fit(ConstBuffer buffer, std::string_view name) const {
  const Precision precision = x_->device().precision();
  require_address(buffer.data, *x_, name);
  if (buffer.size != x_->size() || element_size(buffer.precision) != element_size(precision)) {
    refuse("{} has {} on rank {}, and the first x had {}", name,
           amount(buffer.size, buffer.precision), agent_.comm().rank(),
           amount(x_->size(), precision));
  }
  if (buffer.device == nullptr ? !on_host_ : buffer.device != &x_->device())
    refuse("{} must be on the device of the first x", name);
}

void OwnLoop::bind(Buffer buffer) {
  try {
    require_fit({buffer.data, buffer.size, buffer.precision, buffer.device}, "x");
    *x_ = Vector::view(x_->device(), buffer.data, buffer.size);
  } catch (const Error&) {
    watch([] { throw; });
    // The neighbours wait for a vector, and must not take this one for a result.
    *x_ = zeros_like(*x_);
    *x_ = NAN * *x_;
  }
}

void OwnLoop::share(bool waits) {
  const auto steps = static_cast<double>(std::max<std::int64_t>(done_ - last_word_, 1));
  const int interval = steps_between_words(std::exchange(since_word_, {}).seconds() / steps);
  Standing standing = status_.exchange({.failed = failed(), .interval = interval});
  if (waits || standing.failed) standing = status_.settle();
  last_word_ = done_;
  next_word_ = done_ + standing.interval;
  if (standing.failed) failure_.throw_on_all(agent_.comm());
}

}  // namespace dunlin
