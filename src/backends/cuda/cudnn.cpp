#include "backends/cuda/cudnn.hpp"

#include <climits>
#include <optional>

namespace dunlin::cuda {
namespace {

/// cuDNN's fast engines need channels in eights, and it has none for f64 with channels last.
bool suits_cudnn(const Convolution& convolution, Precision precision) {
  const auto fits = [&](Shape shape) {
    return shape.channels % 8 == 0 && convolution.samples * shape.size() <= INT_MAX;
  };
  return precision != Precision::f64 && fits(convolution.windows.in) &&
         fits(convolution.windows.out);
}

}  // namespace

/// It keeps all that its execution plan was made from.
struct Cudnn::Plan {
  Convolution convolution;
  std::optional<ConvolutionGraph> parts = {};
  Descriptor graph{CUDNN_BACKEND_OPERATIONGRAPH_DESCRIPTOR};
  std::optional<Descriptor> configuration = {};
  std::optional<Descriptor> execution = {};
};

Cudnn::Cudnn(Gpu& gpu, Precision precision) : gpu_(gpu), precision_(precision) {
  cudnnHandle_t handle = nullptr;
  check_cudnn(cudnnCreate(&handle));
  handle_.reset(handle);
  check_cudnn(cudnnSetStream(handle, gpu.stream()));
}

Cudnn::~Cudnn() { cudaStreamSynchronize(gpu_.stream()); }

bool Cudnn::supports(const Convolution& convolution) {
  return suits_cudnn(convolution, precision_) && plan_for(convolution).execution;
}

void Cudnn::run(const Convolution& convolution, std::array<const void*, 3> tensors) {
  const Plan& plan = plan_for(convolution);
  const auto address = [&](std::size_t i) { return const_cast<void*>(tensors[i]); };
  Descriptor pack(CUDNN_BACKEND_VARIANT_PACK_DESCRIPTOR);
  pack.set(CUDNN_ATTR_VARIANT_PACK_DATA_POINTERS, std::array{address(0), address(1), address(2)})
      .set(CUDNN_ATTR_VARIANT_PACK_UNIQUE_IDS,
           std::array<std::int64_t, 3>{Convolution::input, Convolution::weights,
                                       Convolution::output})
      .set(CUDNN_ATTR_VARIANT_PACK_WORKSPACE, static_cast<void*>(workspace_.array<std::byte>(1)))
      .finalize();
  const cudnnStatus_t status =
      cudnnBackendExecute(handle_.get(), plan.execution->get(), pack.get());
  if (status != CUDNN_STATUS_SUCCESS) gpu_.note("cuDNN", cudnnGetErrorString(status));
}

const Cudnn::Plan& Cudnn::plan_for(const Convolution& convolution) {
  for (const auto& plan : plans_) {
    if (plan->convolution == convolution) return *plan;
  }
  auto plan = std::make_unique<Plan>(Plan{convolution});
  plan->graph
      .set(CUDNN_ATTR_OPERATIONGRAPH_OPS, plan->parts.emplace(convolution, precision_).operation)
      .set(CUDNN_ATTR_OPERATIONGRAPH_HANDLE, handle_.get());
  if (plan->graph.try_to_finalize() && !choose_engine(*plan, CUDNN_HEUR_MODE_A)) {
    choose_engine(*plan, CUDNN_HEUR_MODE_FALLBACK);
  }
  return *plans_.emplace_back(std::move(plan));
}

bool Cudnn::choose_engine(Plan& plan, cudnnBackendHeurMode_t mode) {
  constexpr std::int64_t largest_workspace = 1 << 30;
  Descriptor heuristics(CUDNN_BACKEND_ENGINEHEUR_DESCRIPTOR);
  heuristics.set(CUDNN_ATTR_ENGINEHEUR_OPERATION_GRAPH, plan.graph)
      .set(CUDNN_ATTR_ENGINEHEUR_MODE, mode);
  if (!heuristics.try_to_finalize()) return false;
  for (Descriptor& configuration : exact_engines(heuristics, precision_)) {
    Descriptor execution(CUDNN_BACKEND_EXECUTION_PLAN_DESCRIPTOR);
    execution.set(CUDNN_ATTR_EXECUTION_PLAN_ENGINE_CONFIG, configuration)
        .set(CUDNN_ATTR_EXECUTION_PLAN_HANDLE, handle_.get());
    if (!execution.try_to_finalize()) continue;
    std::int64_t bytes = 0;
    execution.query(CUDNN_ATTR_EXECUTION_PLAN_WORKSPACE_SIZE, CUDNN_TYPE_INT64, 1, &bytes);
    if (bytes > largest_workspace) continue;
    workspace_.array<std::byte>(bytes);
    plan.configuration = std::move(configuration);
    plan.execution = std::move(execution);
    return true;
  }
  return false;
}

}  // namespace dunlin::cuda
