#include "nn/plan.hpp"

#include "base/fail.hpp"

#include <climits>
#include <cmath>
#include <map>

namespace dunlin::nn {
namespace {

using Kind = Operation::Kind;

bool looks_channels_first(Shape shape) {
  if (shape.width <= 4 || shape.channels <= 4) return false;
  return shape.height == 3 || (shape.height == 1 && shape.width == shape.channels);
}

/// Walks the layers. Elementwise ones pile up in `next_`, the inlet of the operation to come.
class Planner {
 public:
  explicit Planner(Shape input) : input_(input), next_{input, {add_buffer(input)}} {}

  Plan finish(const Network& network) && {
    add_all(network);
    if (plan_.parameters == 0) refuse("the network has no parameters");
    if (!next_.is_plain()) add_operation(Kind::identity, next_.shape);
    route_gradients();
    return std::move(plan_);
  }

 private:
  void add_all(const Network& layers) {
    for (const Layer& layer : layers) std::visit([&](const auto& one) { add(one); }, layer);
  }

  void add(const Dense& dense) {
    if (!next_.is_plain()) add_operation(Kind::identity, next_.shape);
    const std::size_t fan_in = next_.shape.size();
    add_weights(add_operation(Kind::dense, {.channels = dense.outputs}), fan_in, /*bias=*/true);
  }

  void add(const Convolution& layer) {
    if (input_.pixels() == 1) {
      refuse("a convolution needs images, and these samples are rows of {} features",
             input_.channels);
    }
    if (looks_channels_first(input_)) {
      refuse(
          "images of {} look like (channels, height, width); transpose them so that channels come "
          "last",
          to_string(input_));
    }
    if (layer.side % 2 == 0 || layer.stride == 0) {
      refuse("a convolution needs an odd side and a stride of at least 1");
    }
    const Shape in = next_.shape;
    const Shape out{ceil_div(in.height, layer.stride), ceil_div(in.width, layer.stride),
                    layer.outputs};
    Operation& operation = add_operation(Kind::convolution, out);
    operation.side = layer.side;
    operation.stride = layer.stride;
    add_weights(operation, layer.side * layer.side * in.channels, layer.bias);
  }

  void add(Relu /*layer*/) { (outlet_open_ ? last().out.relu : next_.relu) = true; }

  // The maximum commutes with a bias and a ReLU, so it joins an outlet that already has them.
  void add(MaxPool /*layer*/) {
    const Shape pooled{next_.shape.height / 2, next_.shape.width / 2, next_.shape.channels};
    if (pooled.size() == 0) {
      refuse("images of {} are too small for the network's pooling", to_string(input_));
    }
    if (!outlet_open_ || last().out.pool_choices) add_operation(Kind::identity, next_.shape);
    Outlet& out = last().out;
    out.shape = next_.shape = pooled;
    out.pool_choices = add_buffer(pooled);
    plan_.buffers[out.values].per_sample = pooled.size();
  }

  void add(AveragePool /*layer*/) {
    add_operation(Kind::average, {.channels = next_.shape.channels});
  }

  void add(BatchNorm /*layer*/) {
    if (!outlet_open_ || last().kind == Kind::dense) add_operation(Kind::identity, next_.shape);
    const std::size_t channels = next_.shape.channels;
    plan_.buffers.push_back({.fixed = Norm::rows * channels});
    next_.main.norm = last().out.norm =
        Norm{plan_.parameters, plan_.statistics, plan_.buffers.size() - 1};
    add_parameters(channels, 1, 0);
    add_parameters(channels, 0, 0);
    plan_.statistics += 2 * channels;
    outlet_open_ = false;
  }

  // The body's first operation computes the block's input anyway, so it stores it for the skip.
  void add(const Residual& residual) {
    if (residual.body.empty()) refuse("a residual block needs a body");
    if (!next_.is_plain()) next_.kept = add_buffer(next_.shape);
    const Inlet shared{next_.shape, {next_.kept.value_or(next_.main.values)}};
    Inlet sum = branch(residual.body);
    next_ = shared;
    const Inlet skip = branch(residual.skip);
    if (sum.shape != skip.shape) {
      refuse("a residual block adds a body of {} to a skip of {}", to_string(sum.shape),
             to_string(skip.shape));
    }
    sum.skip = skip.main;
    next_ = sum;
    outlet_open_ = false;
  }

  /// Starts with an operation that takes the input as it is, and ends with a single Source.
  Inlet branch(const Network& layers) {
    if (!layers.empty() && !std::holds_alternative<Convolution>(layers.front())) {
      add_operation(Kind::identity, next_.shape);
    }
    add_all(layers);
    if (next_.skip || next_.relu) add_operation(Kind::identity, next_.shape);
    return next_;
  }

  Operation& add_operation(Kind kind, Shape shape) {
    if (shape.size() == 0) refuse("a layer needs at least one output");
    const Buffer values = add_buffer(shape);
    plan_.operations.push_back({kind, next_, {shape, values}, shape});
    next_ = {shape, {values}};
    outlet_open_ = true;
    return last();
  }

  void add_weights(Operation& operation, std::size_t fan_in, bool bias) {
    const double spread = 1 / std::sqrt(static_cast<double>(fan_in));
    operation.weights = add_parameters(operation.mapped.channels * fan_in, 0, spread);
    if (bias) operation.out.biases = add_parameters(operation.mapped.channels, 0, spread).first;
  }

  Range add_parameters(std::size_t count, double centre, double spread) {
    const Range parameters{plan_.parameters, count};
    plan_.parameters = parameters.end();
    if (plan_.parameters > INT_MAX) refuse("a network may have at most {} parameters", INT_MAX);
    plan_.initializations.push_back({parameters, centre, spread});
    return parameters;
  }

  Buffer add_buffer(Shape shape) {
    plan_.buffers.push_back({.per_sample = shape.size()});
    return plan_.buffers.size() - 1;
  }

  // Both terms of a sum share one gradient, to which the block's first operation adds in place.
  void route_gradients() {
    std::map<Buffer, Buffer> gradient_of{{last().out.values, add_buffer(last().out.shape)}};
    for (auto op = plan_.operations.rbegin(); op != plan_.operations.rend(); ++op) {
      op->out.gradient = gradient_of.at(op->out.values);
      Inlet& in = op->in;
      if (in.main.values == Plan::input) continue;
      const auto earlier = gradient_of.find(in.kept.value_or(in.main.values));
      in.adds_to_gradient = earlier != gradient_of.end();
      in.gradient = in.adds_to_gradient ? earlier->second : add_buffer(in.shape);
      gradient_of[in.main.values] = *in.gradient;
      if (in.skip) gradient_of[in.skip->values] = *in.gradient;
    }
  }

  Operation& last() { return plan_.operations.back(); }

  Plan plan_;
  Shape input_;
  Inlet next_;
  bool outlet_open_ = false;  ///< whether the last outlet can still take a layer
};

}  // namespace

Plan make_plan(const Network& network, Shape input) { return Planner(input).finish(network); }

}  // namespace dunlin::nn
