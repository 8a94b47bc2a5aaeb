#include "dictionary/learner.hpp"

namespace dunlin::dictionary {

Matrix Workplace::unit_samples() const {
  Matrix y(count(), n());
  samples.read(elements(y));
  y /= deviation;
  return y;
}

void MatrixChannel::mix(std::span<double> values, std::int64_t step, DeferredError& error) {
  z_.write(values);
  z_ = channel_.mix(z_, step);
  error.attempt([&] { z_.read(values); });
}

}  // namespace dunlin::dictionary
