#include "data/batches.hpp"

#include "base/random.hpp"

#include <algorithm>
#include <numeric>

namespace dunlin {

Batches::Batches(std::size_t samples, std::size_t batch, std::uint64_t seed, int agent)
    : order_(samples), batch_(std::min(batch, samples)), seed_(seed), agent_(agent) {
  std::ranges::iota(order_, 0);
}

std::span<const std::size_t> Batches::rows(std::int64_t step) {
  if (batch_ == order_.size()) return order_;
  const auto steps_per_pass = static_cast<std::int64_t>(order_.size() / batch_);
  if (step / steps_per_pass != pass_) {
    pass_ = step / steps_per_pass;
    std::ranges::iota(order_, 0);
    Random(seed_, Stream::batches, agent_, pass_).shuffle(order_);
  }
  return std::span(order_).subspan(step % steps_per_pass * batch_, batch_);
}

}  // namespace dunlin
