#include "cuda/stand_in.hpp"

#include "backends/cuda/kernels/elements.hpp"

#include <cublas_v2.h>
#include <cudnn_graph.h>

#include <algorithm>
#include <cstring>
#include <map>
#include <vector>

// Plain loops, as the libraries' manuals define their functions.

struct cublasContext {
  cudaStream_t stream = nullptr;
};

struct cudnnContext {
  cudaStream_t stream = nullptr;
};

namespace dunlin::test::stand_in {
namespace {

/// A copy in double of elements on the device, whose size tells their type.
struct Array {
  void* memory;
  std::size_t element_size;
  std::size_t size;

  template <class Work>
  void visit(const Work& work) const {
    if (element_size == 2) work(static_cast<cuda::Bf16*>(memory));
    if (element_size == 4) work(static_cast<float*>(memory));
    if (element_size == 8) work(static_cast<double*>(memory));
  }

  std::vector<double> read() const {
    std::vector<double> values(size);
    visit([&](const auto* from) {
      for (std::size_t i = 0; i < size; ++i) values[i] = static_cast<double>(from[i]);
    });
    return values;
  }

  void write(const std::vector<double>& values) const {
    visit([&]<class S>(S* to) {
      for (std::size_t i = 0; i < size; ++i) to[i] = static_cast<S>(values[i]);
    });
  }
};

Array array_at(const void* memory, std::size_t element_size, std::size_t size) {
  require(on_device(memory, element_size * size), "an operand lies on the device");
  return {const_cast<void*>(memory), element_size, size};
}

/// A matrix that is stored column after column.
Array matrix_at(const void* memory, cudaDataType type, int rows, int columns, int pitch) {
  require(pitch >= rows && rows > 0 && columns > 0, "a leading dimension spans a column");
  const std::size_t element_size = type == CUDA_R_16BF ? 2 : type == CUDA_R_32F ? 4 : 8;
  return array_at(memory, element_size, static_cast<std::size_t>(pitch) * (columns - 1) + rows);
}

using Name = cudnnBackendAttributeName_t;

/// A descriptor. Each attribute's values are widened to 64 bits.
struct Node {
  cudnnBackendDescriptorType_t type;
  std::map<Name, std::vector<std::int64_t>> attributes = {};
  bool finalized = false;

  std::int64_t number(Name name, std::size_t i = 0) const { return attributes.at(name).at(i); }
  void* pointer(Name name, std::size_t i = 0) const {
    return std::bit_cast<void*>(number(name, i));
  }
  const Node& child(Name name) const { return *static_cast<const Node*>(pointer(name)); }
};

/// What the heuristics offer, in this order. The last two are the ones to take.
enum Engine { atomic, unsupported, greedy, tensor_cores, plain, engines };
constexpr std::size_t workspace_bytes = 5000;

Engine engine_of(const Node& node) {
  return static_cast<Engine>(node.number(CUDNN_ATTR_ENGINE_GLOBAL_INDEX));
}

/// A tensor of four axes in the variant pack.
struct Tensor {
  Tensor(const Node& node, const Node& pack)
      : sizes(node.attributes.at(CUDNN_ATTR_TENSOR_DIMENSIONS)),
        strides(node.attributes.at(CUDNN_ATTR_TENSOR_STRIDES)) {
    const auto& ids = pack.attributes.at(CUDNN_ATTR_VARIANT_PACK_UNIQUE_IDS);
    const auto id = std::find(ids.begin(), ids.end(), node.number(CUDNN_ATTR_TENSOR_UNIQUE_ID));
    const std::size_t place = id - ids.begin();
    require(pack.number(CUDNN_ATTR_VARIANT_PACK_DATA_POINTERS, place) %
                    node.number(CUDNN_ATTR_TENSOR_BYTE_ALIGNMENT) ==
                0,
            "a tensor is aligned as it says");
    array = array_at(pack.pointer(CUDNN_ATTR_VARIANT_PACK_DATA_POINTERS, place),
                     node.number(CUDNN_ATTR_TENSOR_DATA_TYPE) == CUDNN_DATA_BFLOAT16 ? 2 : 4,
                     sizes[0] * strides[0]);
  }

  std::int64_t at(std::int64_t n, std::int64_t c, std::int64_t h, std::int64_t w) const {
    return n * strides[0] + c * strides[1] + h * strides[2] + w * strides[3];
  }

  std::vector<std::int64_t> sizes;
  std::vector<std::int64_t> strides;
  Array array = {};
};

/// The sum of x·w·y over all taps is linear in each tensor, and `result` gets its derivative.
void convolve(const std::array<Tensor, 3>& tensors, const Node& windows, std::size_t result) {
  const auto& [x, w, y] = tensors;
  std::array values{x.array.read(), w.array.read(), y.array.read()};
  std::fill(values[result].begin(), values[result].end(), 0);
  const auto input = [&](std::size_t axis, std::int64_t output, std::int64_t tap) {
    return output * windows.number(CUDNN_ATTR_CONVOLUTION_FILTER_STRIDES, axis) + tap -
           windows.number(CUDNN_ATTR_CONVOLUTION_PRE_PADDINGS, axis);
  };
  const double scale = 1 + (result == 1 ? machine().gradient_error : 0);
  const std::size_t a = (result + 1) % 3;
  const std::size_t b = (result + 2) % 3;
  for (std::int64_t pixel = 0; pixel < y.sizes[0] * y.sizes[2] * y.sizes[3]; ++pixel) {
    const std::int64_t n = pixel / y.sizes[3] / y.sizes[2];
    const std::int64_t p = pixel / y.sizes[3] % y.sizes[2];
    const std::int64_t q = pixel % y.sizes[3];
    for (std::int64_t tap = 0; tap < w.sizes[2] * w.sizes[3]; ++tap) {
      const auto [r, s] = std::div(tap, w.sizes[3]);
      const std::int64_t row = input(0, p, r);
      const std::int64_t column = input(1, q, s);
      if (row < 0 || row >= x.sizes[2] || column < 0 || column >= x.sizes[3]) continue;
      for (std::int64_t k = 0; k < w.sizes[0]; ++k) {
        for (std::int64_t c = 0; c < w.sizes[1]; ++c) {
          const std::array i{x.at(n, c, row, column), w.at(k, c, r, s), y.at(n, k, p, q)};
          values[result][i[result]] += scale * values[a][i[a]] * values[b][i[b]];
        }
      }
    }
  }
  tensors[result].array.write(values[result]);
}

}  // namespace
}  // namespace dunlin::test::stand_in

using namespace dunlin::test::stand_in;

cublasStatus_t cublasCreate(cublasHandle_t* handle) {
  *handle = new cublasContext;
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasDestroy(cublasHandle_t handle) {
  delete handle;
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasSetStream(cublasHandle_t handle, cudaStream_t streamId) {
  handle->stream = streamId;
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasSetMathMode(cublasHandle_t /*handle*/, cublasMath_t /*mode*/) {
  return CUBLAS_STATUS_SUCCESS;
}

const char* cublasGetStatusString(cublasStatus_t /*status*/) { return "a product failed"; }

cublasStatus_t cublasGemmEx(cublasHandle_t handle, cublasOperation_t transa,
                            cublasOperation_t transb, int m, int n, int k, const void* alpha,
                            const void* A, cudaDataType Atype, int lda, const void* B,
                            cudaDataType Btype, int ldb, const void* beta, void* C,
                            cudaDataType Ctype, int ldc, cublasComputeType_t computeType,
                            cublasGemmAlgo_t /*algo*/) {
  const bool f64 = computeType == CUBLAS_COMPUTE_64F;
  require(Atype == Btype && f64 == (Atype == CUDA_R_64F) &&
              (Ctype == Atype || (Atype == CUDA_R_16BF && Ctype == CUDA_R_32F)) &&
              (computeType != CUBLAS_COMPUTE_32F_FAST_16BF || Atype == CUDA_R_32F),
          "the types of a product are a row of cuBLAS's table");
  const auto scalar = [&](const void* value) {
    return f64 ? *static_cast<const double*>(value) : *static_cast<const float*>(value);
  };
  const bool plain_a = transa == CUBLAS_OP_N;
  const bool plain_b = transb == CUBLAS_OP_N;
  const std::array arrays{matrix_at(A, Atype, plain_a ? m : k, plain_a ? k : m, lda),
                          matrix_at(B, Btype, plain_b ? k : n, plain_b ? n : k, ldb),
                          matrix_at(C, Ctype, m, n, ldc)};
  const double scale = scalar(alpha) * (1 + machine().product_error);
  enqueue(handle->stream, [=, kept = scalar(beta)] {
    const auto a = arrays[0].read();
    const auto b = arrays[1].read();
    auto c = arrays[2].read();
    for (int j = 0; j < n; ++j) {
      for (int i = 0; i < m; ++i) {
        double sum = 0;
        for (int l = 0; l < k; ++l) {
          sum += a[plain_a ? i + l * lda : l + i * lda] * b[plain_b ? l + j * ldb : j + l * ldb];
        }
        c[i + j * ldc] = scale * sum + (kept == 0 ? 0 : kept * c[i + j * ldc]);
      }
    }
    arrays[2].write(c);
  });
  return CUBLAS_STATUS_SUCCESS;
}

cudnnStatus_t cudnnCreate(cudnnHandle_t* handle) {
  *handle = new cudnnContext;
  return CUDNN_STATUS_SUCCESS;
}

cudnnStatus_t cudnnDestroy(cudnnHandle_t handle) {
  delete handle;
  return CUDNN_STATUS_SUCCESS;
}

cudnnStatus_t cudnnSetStream(cudnnHandle_t handle, cudaStream_t streamId) {
  handle->stream = streamId;
  return CUDNN_STATUS_SUCCESS;
}

const char* cudnnGetErrorString(cudnnStatus_t /*status*/) { return "a convolution failed"; }
void cudnnGetLastErrorString(char* message, std::size_t /*max_size*/) { *message = 0; }

cudnnStatus_t cudnnBackendCreateDescriptor(cudnnBackendDescriptorType_t descriptorType,
                                           cudnnBackendDescriptor_t* descriptor) {
  *descriptor = new Node{descriptorType};
  return CUDNN_STATUS_SUCCESS;
}

cudnnStatus_t cudnnBackendDestroyDescriptor(cudnnBackendDescriptor_t descriptor) {
  delete static_cast<Node*>(descriptor);
  return CUDNN_STATUS_SUCCESS;
}

cudnnStatus_t cudnnBackendSetAttribute(cudnnBackendDescriptor_t descriptor, Name attributeName,
                                       cudnnBackendAttributeType_t attributeType,
                                       std::int64_t elementCount, const void* arrayOfElements) {
  Node& node = *static_cast<Node*>(descriptor);
  const bool nested = attributeType == CUDNN_TYPE_BACKEND_DESCRIPTOR;
  const bool wide = nested || attributeType == CUDNN_TYPE_INT64 ||
                    attributeType == CUDNN_TYPE_VOID_PTR || attributeType == CUDNN_TYPE_HANDLE;
  auto& values = node.attributes[attributeName];
  values.resize(elementCount);
  std::memcpy(values.data(), arrayOfElements, elementCount * (wide ? 8 : 4));
  const bool in_order = !node.finalized && (!nested || node.child(attributeName).finalized);
  return in_order ? CUDNN_STATUS_SUCCESS : CUDNN_STATUS_NOT_INITIALIZED;
}

cudnnStatus_t cudnnBackendFinalize(cudnnBackendDescriptor_t descriptor) {
  Node& node = *static_cast<Node*>(descriptor);
  node.finalized = node.type != CUDNN_BACKEND_EXECUTION_PLAN_DESCRIPTOR ||
                   engine_of(node.child(CUDNN_ATTR_EXECUTION_PLAN_ENGINE_CONFIG)) != unsupported;
  return node.finalized ? CUDNN_STATUS_SUCCESS : CUDNN_STATUS_NOT_SUPPORTED;
}

cudnnStatus_t cudnnBackendGetAttribute(cudnnBackendDescriptor_t descriptor, Name attributeName,
                                       cudnnBackendAttributeType_t /*attributeType*/,
                                       std::int64_t requestedElementCount,
                                       std::int64_t* elementCount, void* arrayOfElements) {
  const Node& node = *static_cast<Node*>(descriptor);
  auto* const* nodes = static_cast<Node**>(arrayOfElements);
  *elementCount = 1;
  if (attributeName == CUDNN_ATTR_ENGINEHEUR_RESULTS) {
    *elementCount = machine().has_engines || requestedElementCount == 0 ? engines : tensor_cores;
    for (std::int64_t i = 0; i < std::min(requestedElementCount, *elementCount); ++i) {
      *nodes[i] = {nodes[i]->type, node.attributes, true};
      nodes[i]->attributes[CUDNN_ATTR_ENGINE_GLOBAL_INDEX] = {i};
    }
  } else if (attributeName == CUDNN_ATTR_ENGINECFG_ENGINE) {
    *nodes[0] = {nodes[0]->type, node.attributes, true};
  } else if (attributeName == CUDNN_ATTR_ENGINE_NUMERICAL_NOTE) {
    *static_cast<cudnnBackendNumericalNote_t*>(arrayOfElements) =
        engine_of(node) == atomic         ? CUDNN_NUMERICAL_NOTE_NONDETERMINISTIC
        : engine_of(node) == tensor_cores ? CUDNN_NUMERICAL_NOTE_TENSOR_CORE
                                          : CUDNN_NUMERICAL_NOTE_STRICT_NAN_PROP;
  } else {
    require(attributeName == CUDNN_ATTR_EXECUTION_PLAN_WORKSPACE_SIZE, "it knows each attribute");
    const bool large = engine_of(node.child(CUDNN_ATTR_EXECUTION_PLAN_ENGINE_CONFIG)) == greedy;
    *static_cast<std::int64_t*>(arrayOfElements) = large ? std::int64_t{1} << 40 : workspace_bytes;
  }
  return node.finalized ? CUDNN_STATUS_SUCCESS : CUDNN_STATUS_NOT_INITIALIZED;
}

cudnnStatus_t cudnnBackendExecute(cudnnHandle_t handle, cudnnBackendDescriptor_t executionPlan,
                                  cudnnBackendDescriptor_t variantPack) {
  const Node& pack = *static_cast<Node*>(variantPack);
  const Node& engine =
      static_cast<Node*>(executionPlan)->child(CUDNN_ATTR_EXECUTION_PLAN_ENGINE_CONFIG);
  const Node& op =
      engine.child(CUDNN_ATTR_ENGINEHEUR_OPERATION_GRAPH).child(CUDNN_ATTR_OPERATIONGRAPH_OPS);
  const auto run = [&](Name x, Name w, Name y, Name windows, std::size_t result) {
    const std::array<Tensor, 3> tensors{
        {{op.child(x), pack}, {op.child(w), pack}, {op.child(y), pack}}};
    require(engine_of(engine) == (tensors[0].array.element_size == 2 ? tensor_cores : plain),
            "the engine is the first that is deterministic, exact and modest");
    enqueue(handle->stream,
            [=, described = op.child(windows)] { convolve(tensors, described, result); });
  };
  require(
      pack.finalized && on_device(pack.pointer(CUDNN_ATTR_VARIANT_PACK_WORKSPACE), workspace_bytes),
      "a convolution has its workspace");
  ++machine().convolutions;
  if (op.type == CUDNN_BACKEND_OPERATION_CONVOLUTION_FORWARD_DESCRIPTOR) {
    run(CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_X, CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_W,
        CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_Y,
        CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_CONV_DESC, 2);
  } else if (op.type == CUDNN_BACKEND_OPERATION_CONVOLUTION_BACKWARD_DATA_DESCRIPTOR) {
    run(CUDNN_ATTR_OPERATION_CONVOLUTION_BWD_DATA_DX, CUDNN_ATTR_OPERATION_CONVOLUTION_BWD_DATA_W,
        CUDNN_ATTR_OPERATION_CONVOLUTION_BWD_DATA_DY,
        CUDNN_ATTR_OPERATION_CONVOLUTION_BWD_DATA_CONV_DESC, 0);
  } else {
    run(CUDNN_ATTR_OPERATION_CONVOLUTION_BWD_FILTER_X,
        CUDNN_ATTR_OPERATION_CONVOLUTION_BWD_FILTER_DW,
        CUDNN_ATTR_OPERATION_CONVOLUTION_BWD_FILTER_DY,
        CUDNN_ATTR_OPERATION_CONVOLUTION_BWD_FILTER_CONV_DESC, 1);
  }
  return CUDNN_STATUS_SUCCESS;
}
