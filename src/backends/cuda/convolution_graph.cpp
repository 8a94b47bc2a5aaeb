#include "backends/cuda/convolution_graph.hpp"

#include <algorithm>

namespace dunlin::cuda {
namespace {

template <class... Sizes>
std::array<std::int64_t, sizeof...(Sizes)> integers(Sizes... sizes) {
  return {static_cast<std::int64_t>(sizes)...};
}

// cuDNN always lists the axes as NCHW, and reads the layout from their strides.
Descriptor describe_tensor(Convolution::Tensor id, std::size_t count, Shape shape,
                           cudnnDataType_t type) {
  const auto [height, width, channels] = shape;
  Descriptor tensor(CUDNN_BACKEND_TENSOR_DESCRIPTOR);
  tensor.set(CUDNN_ATTR_TENSOR_DATA_TYPE, type)
      .set(CUDNN_ATTR_TENSOR_DIMENSIONS, integers(count, channels, height, width))
      .set(CUDNN_ATTR_TENSOR_STRIDES, integers(shape.size(), 1, width * channels, channels))
      .set(CUDNN_ATTR_TENSOR_UNIQUE_ID, integers(id))
      .set(CUDNN_ATTR_TENSOR_BYTE_ALIGNMENT, integers(16))
      .finalize();
  return tensor;
}

std::array<Descriptor, 3> describe_tensors(const Convolution& convolution, Precision precision) {
  const cudnnDataType_t type =
      precision == Precision::bf16 ? CUDNN_DATA_BFLOAT16 : CUDNN_DATA_FLOAT;
  const auto& [in, out, side, stride] = convolution.windows;
  return {describe_tensor(Convolution::input, convolution.samples, in, type),
          describe_tensor(Convolution::weights, out.channels, {side, side, in.channels}, type),
          describe_tensor(Convolution::output, convolution.samples, out, type)};
}

Descriptor describe_windows(const Windows& windows) {
  const auto padding = integers(windows.side / 2, windows.side / 2);
  Descriptor described(CUDNN_BACKEND_CONVOLUTION_DESCRIPTOR);
  described.set(CUDNN_ATTR_CONVOLUTION_COMP_TYPE, CUDNN_DATA_FLOAT)
      .set(CUDNN_ATTR_CONVOLUTION_CONV_MODE, CUDNN_CROSS_CORRELATION)
      .set(CUDNN_ATTR_CONVOLUTION_SPATIAL_DIMS, integers(2))
      .set(CUDNN_ATTR_CONVOLUTION_PRE_PADDINGS, padding)
      .set(CUDNN_ATTR_CONVOLUTION_POST_PADDINGS, padding)
      .set(CUDNN_ATTR_CONVOLUTION_DILATIONS, integers(1, 1))
      .set(CUDNN_ATTR_CONVOLUTION_FILTER_STRIDES, integers(windows.stride, windows.stride))
      .finalize();
  return described;
}

struct OperationNames {
  cudnnBackendDescriptorType_t type;
  std::array<Descriptor::Name, 3> tensors;
  Descriptor::Name windows;
  Descriptor::Name alpha;
  Descriptor::Name beta;
};

/// For each tensor that may be the result.
constexpr std::array<OperationNames, 3> operation_names{
    {{CUDNN_BACKEND_OPERATION_CONVOLUTION_BACKWARD_DATA_DESCRIPTOR,
      {CUDNN_ATTR_OPERATION_CONVOLUTION_BWD_DATA_DX, CUDNN_ATTR_OPERATION_CONVOLUTION_BWD_DATA_W,
       CUDNN_ATTR_OPERATION_CONVOLUTION_BWD_DATA_DY},
      CUDNN_ATTR_OPERATION_CONVOLUTION_BWD_DATA_CONV_DESC,
      CUDNN_ATTR_OPERATION_CONVOLUTION_BWD_DATA_ALPHA,
      CUDNN_ATTR_OPERATION_CONVOLUTION_BWD_DATA_BETA},
     {CUDNN_BACKEND_OPERATION_CONVOLUTION_BACKWARD_FILTER_DESCRIPTOR,
      {CUDNN_ATTR_OPERATION_CONVOLUTION_BWD_FILTER_X,
       CUDNN_ATTR_OPERATION_CONVOLUTION_BWD_FILTER_DW,
       CUDNN_ATTR_OPERATION_CONVOLUTION_BWD_FILTER_DY},
      CUDNN_ATTR_OPERATION_CONVOLUTION_BWD_FILTER_CONV_DESC,
      CUDNN_ATTR_OPERATION_CONVOLUTION_BWD_FILTER_ALPHA,
      CUDNN_ATTR_OPERATION_CONVOLUTION_BWD_FILTER_BETA},
     {CUDNN_BACKEND_OPERATION_CONVOLUTION_FORWARD_DESCRIPTOR,
      {CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_X, CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_W,
       CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_Y},
      CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_CONV_DESC,
      CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_ALPHA,
      CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_BETA}}};

std::vector<Descriptor> results_of(const Descriptor& heuristics) {
  const auto query = [&](std::size_t most, void* handles) {
    return heuristics.query(CUDNN_ATTR_ENGINEHEUR_RESULTS, CUDNN_TYPE_BACKEND_DESCRIPTOR, most,
                            handles);
  };
  std::vector<Descriptor> results;
  std::vector<cudnnBackendDescriptor_t> handles(query(0, nullptr));
  for (auto& handle : handles)
    handle = results.emplace_back(CUDNN_BACKEND_ENGINECFG_DESCRIPTOR).get();
  const std::size_t filled = handles.empty() ? 0 : query(handles.size(), handles.data());
  while (results.size() > filled) results.pop_back();
  return results;
}

bool is_exact(const Descriptor& configuration, Precision precision) {
  const Descriptor engine(CUDNN_BACKEND_ENGINE_DESCRIPTOR);
  cudnnBackendDescriptor_t handle = engine.get();
  configuration.query(CUDNN_ATTR_ENGINECFG_ENGINE, CUDNN_TYPE_BACKEND_DESCRIPTOR, 1, &handle);
  std::array<cudnnBackendNumericalNote_t, CUDNN_NUMERICAL_NOTE_TYPE_COUNT> notes{};
  const std::size_t count = engine.query(CUDNN_ATTR_ENGINE_NUMERICAL_NOTE,
                                         CUDNN_TYPE_NUMERICAL_NOTE, notes.size(), notes.data());
  return std::none_of(notes.begin(), notes.begin() + std::min(count, notes.size()), [&](auto note) {
    // On tensor cores, f32 means TF32.
    if (note == CUDNN_NUMERICAL_NOTE_TENSOR_CORE) return precision == Precision::f32;
    return note == CUDNN_NUMERICAL_NOTE_NONDETERMINISTIC ||
           note == CUDNN_NUMERICAL_NOTE_DOWN_CONVERT_INPUTS ||
           note == CUDNN_NUMERICAL_NOTE_REDUCED_PRECISION_REDUCTION ||
           note == CUDNN_NUMERICAL_NOTE_FFT || note == CUDNN_NUMERICAL_NOTE_WINOGRAD;
  });
}

}  // namespace

ConvolutionGraph::ConvolutionGraph(const Convolution& convolution, Precision precision)
    : tensors(describe_tensors(convolution, precision)),
      windows(describe_windows(convolution.windows)),
      operation(operation_names[convolution.result].type) {
  const OperationNames& names = operation_names[convolution.result];
  for (std::size_t i = 0; i < tensors.size(); ++i) operation.set(names.tensors[i], tensors[i]);
  operation.set(names.windows, windows).set(names.alpha, 1.0F).set(names.beta, 0.0F).finalize();
}

std::vector<Descriptor> exact_engines(const Descriptor& heuristics, Precision precision) {
  std::vector<Descriptor> engines = results_of(heuristics);
  std::erase_if(engines, [&](const Descriptor& one) { return !is_exact(one, precision); });
  return engines;
}

}  // namespace dunlin::cuda
