#pragma once

#include <dunlin/base/error.hpp>

#include "base/random.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <numeric>
#include <span>
#include <string>
#include <vector>

namespace dunlin::test {

using Numbers = std::vector<double>;
using testing::AllOf;
using testing::DoubleNear;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pointwise;

inline Random seeded(std::uint64_t seed) { return {seed, Stream::probe, 77}; }

inline Numbers normals(std::size_t count, Random& random) {
  Numbers values(count);
  for (double& value : values) value = random.normal();
  return values;
}

/// ‖found − truth‖ / ‖truth‖
inline double relative_error(std::span<const double> found, std::span<const double> truth) {
  if (found.size() != truth.size()) return HUGE_VAL;
  double error = 0;
  double size = 1e-300;
  for (std::size_t i = 0; i < truth.size(); ++i) {
    error += std::pow(found[i] - truth[i], 2);
    size += truth[i] * truth[i];
  }
  return std::sqrt(error / size);
}

/// The message of the Error that `work` must throw.
template <class Work>
std::string message_of(const Work& work, Status status = Status::bad_input) {
  try {
    work();
  } catch (const Error& error) {
    EXPECT_EQ(error.status(), status) << error.what();
    return error.what();
  }
  return "nothing was thrown";
}

}  // namespace dunlin::test
