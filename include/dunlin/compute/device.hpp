#pragma once

#include <dunlin/base/export.h>
#include <dunlin/base/precision.hpp>
#include <dunlin/base/range.hpp>
#include <dunlin/compute/background.hpp>
#include <dunlin/compute/codec.hpp>
#include <dunlin/compute/expression.hpp>
#include <dunlin/compute/staging.hpp>

#include <memory>
#include <span>

namespace dunlin {

/// l1 ‖w‖₁ + (l2 / 2) ‖w‖².
struct Penalty {
  double l1 = 0;
  double l2 = 0;
};

/// The memory and the kernels behind a Vector.
class DUNLIN_API Device {
 public:
  virtual ~Device() = default;

  virtual Precision precision() const = 0;

  /// Whether the host may use the addresses of its vectors. If not, it supplies a Staging.
  virtual bool on_host() const { return true; }
  virtual std::unique_ptr<Staging> make_staging(std::size_t /*bytes*/) { return nullptr; }

  /// `size` zeros.
  virtual void* allocate(std::size_t size) = 0;
  virtual void release(void* memory) noexcept = 0;

  /// Copies between the host and the elements that start at `first`.
  virtual void write(Vector& z, std::size_t first, std::span<const double> values) = 0;
  virtual void read(const Vector& z, std::size_t first, std::span<double> values) = 0;

  /// `result` may be an operand of the expression.
  virtual void evaluate(Vector& result, const Expression& expression) = 0;

  /// ‖z‖₂, which is finite only if every element is.
  virtual double norm(const Vector& z) = 0;

  /// Adds to g the subgradient of the penalty on x's elements in `weights`, and returns its value.
  virtual double add_penalty(const Vector& x, Range weights, Penalty penalty, Vector& g) = 0;

  /// The same for several ranges, which a device may do with one wait for the value.
  virtual double add_penalties(const Vector& x, std::span<const Range> ranges, Penalty penalty,
                               Vector& g) {
    double value = 0;
    for (const Range weights : ranges) value += add_penalty(x, weights, penalty, g);
    return value;
  }

  /// Messages are on the host. Decoding adds scale × what the message stands for to z.
  virtual void encode(Codec codec, const Vector& z, std::span<std::uint32_t> message) = 0;
  virtual void add_decoded(Codec codec, std::span<const std::uint32_t> message, double scale,
                           Vector& z) = 0;

  /// The device attends to it while it computes. A long objective of your own should too.
  Background& background() { return background_; }

 private:
  Background background_;
};

}  // namespace dunlin
