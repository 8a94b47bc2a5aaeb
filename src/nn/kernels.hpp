#pragma once

#include <dunlin/compute/vector.hpp>

#include "data/inputs.hpp"
#include "nn/plan.hpp"

#include <memory>

namespace dunlin::nn {

/// What the operations work on during one trip through the network.
struct Pass {
  const Vector& x;
  Vector& arena;
  std::span<const std::size_t> offsets;
  std::size_t samples = 0;
  /// In training, batch norm measures the batch and updates these running statistics...
  Vector* running = nullptr;
  /// ...and in prediction it uses these.
  const Vector* statistics = nullptr;
  float blank = 0;  ///< a value that many of the batch's inputs may have

  template <class T>
  T* at(Buffer buffer) const {
    return arena.data<T>() + offsets[buffer];
  }
};

/// One operation, as a device runs it.
class Stage {
 public:
  virtual ~Stage() = default;

  virtual void forward(const Pass& pass) = 0;

  /// Sets its parameters' part of g, or adds to it.
  virtual void backward(const Pass& pass, Vector& g, bool add) = 0;
};

/// What a back end supplies for networks.
class Kernels {
 public:
  virtual ~Kernels() = default;

  /// The plan as it suits this device, which may also refuse it.
  virtual Plan admit(Plan plan) { return plan; }

  /// Fills the plan's input buffer.
  virtual void load(const Batch& batch, const Pass& pass) = 0;

  /// Copy values or gradients, which a back end may store in a narrower type than the arena's.
  virtual void read_buffer(const Pass& pass, Buffer buffer, std::span<double> values) {
    pass.arena.read(values, pass.offsets[buffer]);
  }
  virtual void write_buffer(const Pass& pass, Buffer buffer, std::span<const double> values) {
    pass.arena.write(values, pass.offsets[buffer]);
  }

  virtual std::unique_ptr<Stage> make_stage(const Operation& operation, std::size_t capacity) = 0;
};

}  // namespace dunlin::nn
