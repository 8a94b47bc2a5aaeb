#pragma once

#include <dunlin/base/export.h>

#include <cstddef>
#include <string_view>

namespace dunlin {

/// With bf16, only the operands of matrix products are rounded; state stays in f32.
enum class Precision { f32, f64, bf16 };

DUNLIN_API Precision parse_precision(std::string_view name);

/// The bytes of one stored number.
constexpr std::size_t element_size(Precision precision) {
  return precision == Precision::f64 ? sizeof(double) : sizeof(float);
}

/// Calls `function` with a zero of the type in which `precision` stores numbers.
template <class Function>
decltype(auto) with_element_type(Precision precision, Function&& function) {
  return precision == Precision::f64 ? function(double{}) : function(float{});
}

}  // namespace dunlin
