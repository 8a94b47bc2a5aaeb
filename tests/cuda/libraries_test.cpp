#include "backends/backend.hpp"
#include "backends/cuda/convolution_graph.hpp"
#include "support/testing.hpp"

// What NVIDIA's own libraries can confirm without a GPU.

namespace dunlin::test {
namespace {

using cuda::Convolution;
using cuda::Descriptor;

// Since 9.8, cuDNN can choose engines for a GPU that is only described.
#if CUDNN_VERSION >= 90800
constexpr std::string_view h100 = R"({"deviceVer": 900, "deviceName": "NVIDIA H100 80GB HBM3",
  "multiProcessorCount": 132, "warpSize": 32, "maxSharedMemoryPerBlock": 49152,
  "maxSharedMemoryPerBlockOptin": 232448, "reservedSharedMemoryPerBlock": 1024,
  "maxRegistersPerSM": 65536, "regsPerBlock": 65536, "maxCtasPerSM": 32, "maxThreadsPerSM": 2048,
  "maxThreadsPerBlock": 1024, "maxBlockSize": [1024, 1024, 64],
  "maxGridSize": [2147483647, 65535, 65535], "totalGlobalMem": 85000000000, "l2CacheSize": 52428800,
  "smClockRateKHz": 1980000, "memClockRateKHz": 2619000, "supportCoopLaunch": 1, "pciDeviceId": 0,
  "isTccDriver": 0, "cudaDeviceId": 0, "driverVer": 13000})";

std::size_t count_engines(const Descriptor& gpu, const Convolution& convolution,
                          Precision precision) {
  const cuda::ConvolutionGraph parts(convolution, precision);
  Descriptor graph(CUDNN_BACKEND_OPERATIONGRAPH_DESCRIPTOR);
  graph.set(CUDNN_ATTR_OPERATIONGRAPH_OPS, parts.operation).finalize();
  Descriptor heuristics(CUDNN_BACKEND_ENGINEHEUR_DESCRIPTOR);
  heuristics.set(CUDNN_ATTR_ENGINEHEUR_OPERATION_GRAPH, graph)
      .set(CUDNN_ATTR_ENGINEHEUR_MODE, CUDNN_HEUR_MODE_A)
      .set(CUDNN_ATTR_ENGINEHEUR_DEVICEPROP, gpu)
      .finalize();
  return cuda::exact_engines(heuristics, precision).size();
}

TEST(CudaLibraries, CudnnHasExactEnginesForTheResNetsOnAnH100) {
  Descriptor gpu(CUDNN_BACKEND_DEVICEPROP_DESCRIPTOR);
  cudnnBackendSetAttribute(gpu.get(), CUDNN_ATTR_DEVICEPROP_JSON_REPRESENTATION, CUDNN_TYPE_CHAR,
                           std::ssize(h100) + 1, h100.data());
  if (!gpu.try_to_finalize()) GTEST_SKIP() << "this cuDNN describes a GPU in another way";
  for (const char* name : {"resnet20", "resnet50"}) {
    const nn::Plan plan = nn::make_plan(nn::network_named(name, 10, {}), {32, 32, 3});
    for (const nn::Operation& op : plan.operations) {
      if (!op.in.gradient || op.side * op.stride == 1) continue;
      const cuda::Windows windows{op.in.shape, op.mapped, op.side, op.stride};
      for (const auto result : {Convolution::input, Convolution::weights, Convolution::output}) {
        for (const Precision precision : {Precision::f32, Precision::bf16}) {
          EXPECT_GT(count_engines(gpu, {windows, 128, result}, precision), 0)
              << to_string(op.in.shape) << " to " << to_string(op.mapped) << ", tensor " << result
              << (precision == Precision::f32 ? " in f32" : " in bf16");
        }
      }
    }
  }
}
#endif

TEST(CudaLibraries, WithoutAGpuTheDeviceIsRefused) {
  int count = 0;
  if (cudaGetDeviceCount(&count) == cudaSuccess && count > 0) GTEST_SKIP() << "there is a GPU";
  EXPECT_THAT(message_of([] { make_backend("cuda", Precision::f32, 1); }), HasSubstr("no GPU"));
}

}  // namespace
}  // namespace dunlin::test
