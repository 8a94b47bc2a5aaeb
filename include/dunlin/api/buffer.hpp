#pragma once

#include <dunlin/base/error.hpp>
#include <dunlin/objective/objective.hpp>

#include <algorithm>
#include <concepts>
#include <span>

namespace dunlin {

/// The type of an array's elements.
template <class Array>
using Element = typename decltype(std::span(std::declval<Array&>()))::value_type;

/// Contiguous floats or doubles: a std::vector, a std::span, a std::array or a C array.
template <class Array>
concept RealArray = std::same_as<Element<Array>, float> || std::same_as<Element<Array>, double>;

/// Your numbers, where they are. A function that takes them keeps no address after it returns.
template <class Void>
struct BasicBuffer {
  /// Memory of the host, or of a `device`.
  BasicBuffer(Void* address, std::size_t count, Precision type, Device* owner = nullptr)
      : data(address), size(count), precision(type), device(owner) {}

  template <RealArray Array>
  BasicBuffer(Array&& array)  // NOLINT(bugprone-forwarding-reference-overload): it is constrained.
      : BasicBuffer(std::span(array).data(), std::span(array).size(),
                    std::same_as<Element<Array>, double> ? Precision::f64 : Precision::f32) {}

  BasicBuffer(std::conditional_t<std::is_const_v<Void>, const Vector, Vector>& z)
      : BasicBuffer(z.data(), z.size(), z.device().precision(), &z.device()) {}

  Void* data = nullptr;
  std::size_t size = 0;
  Precision precision = Precision::f32;
  Device* device = nullptr;
};

using Buffer = BasicBuffer<void>;
using ConstBuffer = BasicBuffer<const void>;

/// Adds a subgradient at x to g, which comes as zeros, and returns the value at x.
template <class Function, class T>
concept Subgradient =
    std::is_invocable_r_v<double, Function&, std::span<const T>, std::span<T>, Step>;

/// An objective in the host's memory, from a function that outlives it.
template <class T, Subgradient<T> Function>
class HostObjective final : public Objective {
 public:
  explicit HostObjective(Function& function) : function_(function) {}

  double subgradient(const Vector& x, Step k, Vector& g) override {
    if (!x.device().on_host()) {
      throw Error(Status::bad_input, "a function of spans needs x on the host; use an Objective");
    }
    std::fill_n(g.data<T>(), g.size(), T{});
    return function_(std::span(x.data<T>(), x.size()), std::span(g.data<T>(), g.size()), k);
  }

 private:
  Function& function_;
};

}  // namespace dunlin
