#pragma once

// Every kernel, for the file that defines `launch_each` and `launch_blocks` to include last.

#include "backends/cuda/kernels/channel_kernels.hpp"
#include "backends/cuda/kernels/codec_kernels.hpp"
#include "backends/cuda/kernels/image_kernels.hpp"
#include "backends/cuda/kernels/vector_kernels.hpp"

// NOLINTBEGIN(bugprone-macro-parentheses)
#define DUNLIN_EACH(...) \
  template cudaError_t launch_each(cudaStream_t, std::size_t, const __VA_ARGS__&);
#define DUNLIN_BLOCKS(...) \
  template cudaError_t launch_blocks(cudaStream_t, std::size_t, const __VA_ARGS__&);

#define DUNLIN_FOR_STATE(T)                  \
  DUNLIN_EACH(Combine<T>)                    \
  DUNLIN_EACH(Cube<T>)                       \
  DUNLIN_EACH(Encode<T>)                     \
  DUNLIN_EACH(AddDecoded<T>)                 \
  DUNLIN_EACH(Recall<T>)                     \
  DUNLIN_BLOCKS(PartialSums<Squares<T>>)     \
  DUNLIN_BLOCKS(PartialSums<Penalize<T>>)    \
  DUNLIN_BLOCKS(PartialSums<Threshold<T>>)   \
  DUNLIN_BLOCKS(TotalSums<Measure<T>>)       \
  DUNLIN_BLOCKS(TotalSums<Differentiate<T>>) \
  DUNLIN_BLOCKS(TotalSums<Store<T, 3>>)      \
  DUNLIN_BLOCKS(TotalSums<Store<T, 4>>)

#define DUNLIN_FOR_WIDTH(A, Width)              \
  DUNLIN_EACH(JoinColumns<A, Width>)            \
  DUNLIN_BLOCKS(PartialSums<Moments<A, Width>>) \
  DUNLIN_BLOCKS(PartialSums<JoinGradientColumns<A, Width>>)

#define DUNLIN_FOR_ACTIVATIONS(A) \
  DUNLIN_FOR_WIDTH(A, 1)          \
  DUNLIN_FOR_WIDTH(A, widest<A>)  \
  DUNLIN_EACH(Convert<A, A>)      \
  DUNLIN_EACH(Pool<A>)            \
  DUNLIN_EACH(Unpool<A>)          \
  DUNLIN_EACH(Average<A>)         \
  DUNLIN_EACH(Spread<A>)          \
  DUNLIN_EACH(Unfold<A>)          \
  DUNLIN_EACH(Fold<A>)
// NOLINTEND(bugprone-macro-parentheses)

namespace dunlin::cuda {

DUNLIN_FOR_STATE(float)
DUNLIN_FOR_STATE(double)
DUNLIN_FOR_ACTIVATIONS(float)
DUNLIN_FOR_ACTIVATIONS(double)
DUNLIN_FOR_ACTIVATIONS(Bf16)
DUNLIN_EACH(Convert<float, Bf16>)
DUNLIN_EACH(Convert<Bf16, float>)
DUNLIN_BLOCKS(TotalSums<Store<double, 1>>)

}  // namespace dunlin::cuda
