#include "conformance/device_under_test.hpp"

#include <cstdlib>

namespace dunlin::test {

std::unique_ptr<Backend> device_under_test(Precision precision, int threads) {
  const char* name = std::getenv("DUNLIN_TEST_DEVICE");
  return make_backend(name != nullptr ? name : "cpu", precision, threads, {.checked = false});
}

std::vector<std::pair<Precision, double>> precisions_under_test() {
  std::vector<std::pair<Precision, double>> all{{Precision::f64, 1e-13}, {Precision::f32, 1e-5}};
  try {
    device_under_test(Precision::bf16);
    all.emplace_back(Precision::bf16, 2e-2);
  } catch (const Error& error) {
    EXPECT_THAT(error.what(), HasSubstr("bf16 needs"));
  }
  return all;
}

Vector filled(Device& device, const Numbers& values) {
  Vector z(device, values.size());
  z.write(values);
  return z;
}

}  // namespace dunlin::test
