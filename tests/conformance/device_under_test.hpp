#pragma once

#include "backends/backend.hpp"
#include "support/testing.hpp"

// Every back end must pass the tests that use these. DUNLIN_TEST_DEVICE names it; cpu by default.

namespace dunlin::test {

/// Without the check against the CPU, which would hide which of its parts is at fault.
std::unique_ptr<Backend> device_under_test(Precision precision, int threads = 1);

/// With the relative error that rounding explains in a product. bf16 is there if it is not refused.
std::vector<std::pair<Precision, double>> precisions_under_test();

Vector filled(Device& device, const Numbers& values);

}  // namespace dunlin::test
