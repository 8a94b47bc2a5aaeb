#include "support/commands.hpp"

#include <fmt/format.h>

namespace dunlin::test {
namespace {

// The figures are those of tests/bench/peers/torch_dsgd.py, for the mlp on a ring of eight.
class Reference : public CommandTest {
 protected:
  void SetUp() override {
    CommandTest::SetUp();
    const std::string source = "/usr/share/datasets/fashion-mnist";
    if (!std::filesystem::exists(source))
      GTEST_SKIP() << "Debian's dataset-fashion-mnist is not installed";
    for (const char* part : {"train", "t10k"}) {
      succeed(
          fmt::format("dunlin-data import {0}/{1}-images-idx3-ubyte.gz "
                      "{0}/{1}-labels-idx1-ubyte.gz --out {1}.h5",
                      source, part));
    }
  }

  double accuracy(std::string_view method, double step_size) {
    succeed(mpirun(8) +
            fmt::format("dunlin-dsgd train --data train.h5 --test t10k.h5 --steps 1160 --method {} "
                        "--step-size {} --report-every 1160 --out run --overwrite",
                        method, step_size));
    fmt::print("{} at {}: {}\n", method, step_size, summary("test_accuracy"));
    return summary("test_accuracy");
  }
};

TEST_F(Reference, TheMlpMatchesPyTorchOnFashionMnist) {
  EXPECT_NEAR(accuracy("dsignsgd", 1e-3), 0.893, 0.01);
}

using MoreReferences = Reference;

TEST_F(MoreReferences, TheMlpMatchesPyTorchOnFashionMnist) {
  EXPECT_NEAR(accuracy("dsgd", 0.2), 0.856, 0.01);
  EXPECT_NEAR(accuracy("dsgd-m", 0.2), 0.864, 0.01);
  EXPECT_NEAR(accuracy("dsgd-t", 0.2), 0.863, 0.01);
  EXPECT_NEAR(accuracy("dsignsgd", 1e-4), 0.867, 0.01);
}

}  // namespace
}  // namespace dunlin::test
