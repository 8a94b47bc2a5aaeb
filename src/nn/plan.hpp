#pragma once

#include <dunlin/base/range.hpp>
#include <dunlin/data/samples.hpp>
#include <dunlin/nn/network.hpp>

#include <optional>
#include <vector>

// A plan is a list of operations, each of them inlet → linear map → outlet. Batch norm, ReLU, the
// residual sum, pooling and biases all live in inlets and outlets, so a back end can apply them to
// a few images while those are in its cache.

namespace dunlin::nn {

/// An index into Plan::buffers.
using Buffer = std::size_t;

/// Batch norm. An outlet measures the batch, and the inlet that reads its values normalises them.
struct Norm {
  /// The rows of `coefficients`: y = scale × z + shift, and ∂z = scale × ∂y + slope × z + offset.
  enum Row : std::size_t { scale, shift, mean, inverse_deviation, slope, offset, rows };

  std::size_t parameters = 0;  ///< in x: γ, then β
  std::size_t statistics = 0;  ///< the running mean, then the running variance
  Buffer coefficients = 0;
};

struct Source {
  Buffer values = 0;
  std::optional<Norm> norm = {};
};

/// relu(norm(main) + norm(skip)), of which any part may be absent.
struct Inlet {
  Shape shape;
  Source main;
  std::optional<Source> skip = {};
  bool relu = false;
  /// Where the result is stored for a skip connection. Otherwise the backward pass recomputes it.
  std::optional<Buffer> kept = {};
  /// The gradient at the sum, before the ReLU. The network's own input needs none.
  std::optional<Buffer> gradient = {};
  /// Whether `gradient` already holds what came back through the skip connection.
  bool adds_to_gradient = false;

  bool is_plain() const { return !main.norm && !skip && !relu; }
};

/// Max pooling, a bias, a ReLU and batch norm's measurement, in this order, or some of them.
struct Outlet {
  Shape shape;  ///< after pooling
  Buffer values = 0;
  std::optional<Buffer> pool_choices = {};
  std::optional<std::size_t> biases = {};
  bool relu = false;
  std::optional<Norm> norm = {};
  Buffer gradient = 0;  ///< with respect to the normalised values, if there is a norm
};

struct Operation {
  /// A dense operation has a plain inlet, and neither pools nor measures.
  enum class Kind { dense, convolution, average, identity };

  Kind kind = Kind::identity;
  Inlet in;
  Outlet out;
  Shape mapped;        ///< what the linear map gives
  Range weights = {};  ///< in x, as (output, row, column, input)
  std::size_t side = 1;
  std::size_t stride = 1;
};

/// Parameters that start at `centre`, give or take `spread`.
struct Initialization {
  Range parameters;
  double centre = 0;
  double spread = 0;
};

/// A buffer holds `fixed` + samples × `per_sample` numbers.
struct BufferSize {
  std::size_t per_sample = 0;
  std::size_t fixed = 0;
};

struct Plan {
  static constexpr Buffer input = 0;

  std::vector<Operation> operations;
  std::vector<BufferSize> buffers;
  std::vector<Initialization> initializations;
  std::size_t parameters = 0;
  std::size_t statistics = 0;
  /// Kept values of so many numbers in a batch outlast no cache. They are dropped after the forward
  /// pass, and recomputed when the backward pass has freed the room.
  std::size_t replay_size = 1 << 23;
};

/// Fuses the layers. Parameters lie in the order of the layers, a body's before its skip's.
Plan make_plan(const Network& network, Shape input);

}  // namespace dunlin::nn
