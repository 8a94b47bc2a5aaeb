#pragma once

#include <oneapi/dnnl/dnnl.hpp>

// The one place where oneDNN 2.6 and 3 differ: how a primitive is planned.

namespace dunlin::cpu {

/// Scratch memory comes from the calling thread, so threads can share a primitive.
inline dnnl::primitive_attr with_own_scratch() {
  dnnl::primitive_attr attributes;
  attributes.set_scratchpad_mode(dnnl::scratchpad_mode::user);
  return attributes;
}

template <class Primitive, class... Arguments>
typename Primitive::primitive_desc plan(const dnnl::engine& engine,
                                        const dnnl::primitive_attr& attributes,
                                        const Arguments&... arguments) {
#if DNNL_VERSION_MAJOR >= 3
  return {engine, arguments..., attributes};
#else
  return {typename Primitive::desc(arguments...), attributes, engine};
#endif
}

template <class Primitive, class... Arguments>
typename Primitive::primitive_desc plan_backward(
    const dnnl::convolution_forward::primitive_desc& forward, const Arguments&... arguments) {
#if DNNL_VERSION_MAJOR >= 3
  return {forward.get_engine(), arguments..., forward, with_own_scratch()};
#else
  return {typename Primitive::desc(arguments...), with_own_scratch(), forward.get_engine(),
          forward};
#endif
}

}  // namespace dunlin::cpu
