#pragma once

#include <dunlin/base/export.h>
#include <dunlin/compute/device.hpp>
#include <dunlin/compute/expression.hpp>
#include <dunlin/compute/state.hpp>

#include <memory>
#include <span>
#include <vector>

namespace dunlin {

/// An agent's flat array of numbers, on a device and in its precision.
class DUNLIN_API Vector {
 public:
  /// `size` zeros. The device must outlive the vector.
  Vector(Device& device, std::size_t size)
      : memory_(device.allocate(size), {&device}), size_(size) {}

  /// `size` elements that stay the caller's, at an address of the device and in its precision.
  static Vector view(Device& device, void* memory, std::size_t size) {
    return {memory, {&device, false}, size};
  }

  Vector(const Vector&) = delete;
  Vector(Vector&&) noexcept = default;
  Vector& operator=(Vector&&) noexcept = default;
  ~Vector() = default;

  // NOLINTNEXTLINE(bugprone-unhandled-self-assignment): an expression may read its own result.
  Vector& operator=(const Vector& other) { return *this = Expression(other); }
  Vector& operator=(const Expression& expression);

  std::size_t size() const { return size_; }
  Device& device() const { return *memory_.get_deleter().device; }

  /// The device's own address of the elements: float, or double in f64.
  template <class T = void>
  T* data() {
    return static_cast<T*>(memory_.get());
  }
  template <class T = void>
  const T* data() const {
    return static_cast<const T*>(memory_.get());
  }

  /// Some of the elements, in place. It must not outlive this vector.
  Vector part(Range range) const;

  void write(std::span<const double> values, std::size_t first = 0);
  void read(std::span<double> values, std::size_t first = 0) const;
  std::vector<double> to_host() const;

 private:
  struct Release {
    Device* device;
    bool owns = true;
    void operator()(void* memory) const noexcept {
      if (owns) device->release(memory);
    }
  };

  Vector(void* memory, Release release, std::size_t size) : memory_(memory, release), size_(size) {}

  std::unique_ptr<void, Release> memory_;
  std::size_t size_;
};

inline Vector zeros_like(const Vector& z) { return {z.device(), z.size()}; }
inline double norm(const Vector& z) { return z.device().norm(z); }

}  // namespace dunlin
