#include "support/commands.hpp"

#include <fmt/format.h>

namespace dunlin::test {
namespace {

using Reference = CommandTest;

// The figures are those of tests/bench/peers/torch_dsgd.py.
TEST_F(Reference, TheMlpOnARingOfEightMatchesPyTorchOnFashionMnist) {
  const std::string source = "/usr/share/datasets/fashion-mnist";
  if (!std::filesystem::exists(source))
    GTEST_SKIP() << "Debian's dataset-fashion-mnist is not installed";
  for (const char* part : {"train", "t10k"}) {
    succeed(fmt::format(
        "dunlin-data import {0}/{1}-images-idx3-ubyte.gz {0}/{1}-labels-idx1-ubyte.gz --out {1}.h5",
        source, part));
  }
  const std::vector<std::tuple<std::string, double, double>> references{{"dsgd", 0.2, 0.856},
                                                                        {"dsgd-m", 0.2, 0.864},
                                                                        {"dsgd-t", 0.2, 0.863},
                                                                        {"dsignsgd", 1e-4, 0.867},
                                                                        {"dsignsgd", 1e-3, 0.893}};
  for (const auto& [method, step_size, accuracy] : references) {
    succeed(mpirun(8) +
            fmt::format("dunlin-dsgd train --data train.h5 --test t10k.h5 --steps 1160 --method {} "
                        "--step-size {} --out run --overwrite",
                        method, step_size));
    fmt::print("{} at {}: {}\n", method, step_size, summary("test_accuracy"));
    EXPECT_NEAR(summary("test_accuracy"), accuracy, 0.01);
  }
}

}  // namespace
}  // namespace dunlin::test
