#include "backends/cuda/cross_check.hpp"

#include "backends/cpu/cpu_backend.hpp"
#include "backends/formulas.hpp"
#include "base/fail.hpp"
#include "base/random.hpp"
#include "data/statistics.hpp"
#include "nn/executor.hpp"

#include <bit>
#include <numeric>

namespace dunlin::cuda {
namespace {

using Values = std::vector<double>;

std::unique_ptr<Backend> reference_for(const Backend& backend, int threads) {
  const bool f64 = backend.precision() == Precision::f64;
  return cpu::make_backend(f64 ? Precision::f64 : Precision::f32, threads);
}

/// `kinked` allows for a unit that rounding puts on the other side of a ReLU or a threshold.
double tolerance_of(const Backend& backend, bool kinked) {
  if (backend.precision() == Precision::f64) return 1e-9;
  return kinked || backend.precision() == Precision::bf16 ? 3e-2 : 1e-4;
}

double length_of(const Values& values) {
  return std::sqrt(std::inner_product(values.begin(), values.end(), values.begin(), 0.0));
}

/// `floor` is the size of the terms of a sum that may cancel.
void require_close(std::string_view what, Values found, const Values& truth, double tolerance,
                   double floor = 0) {
  for (std::size_t i = 0; i < found.size(); ++i) found[i] -= truth[i];
  const double size = length_of(truth) + floor;
  if (length_of(found) <= tolerance * size) return;
  refuse(
      "the GPU and the CPU disagree on {}, by {:.2g} where rounding explains {:.2g}; use "
      "--device cpu",
      what, length_of(found) / size, tolerance);
}

/// Numbers that every precision holds exactly.
Values in_bf16(Values values) {
  for (double& value : values) {
    const std::uint32_t bits =
        nearest_bf16(std::bit_cast<std::uint32_t>(static_cast<float>(value)));
    value = std::bit_cast<float>(bits << 16);
  }
  return values;
}

Values normal_values(std::size_t count) {
  Random random(count, Stream::probe);
  Values values(count);
  for (double& value : values) value = random.normal();
  return in_bf16(std::move(values));
}

Vector vector_of(Device& device, const Values& values) {
  Vector z(device, values.size());
  z.write(values);
  return z;
}

std::vector<std::pair<std::string_view, Values>> vector_results(Backend& backend) {
  constexpr std::size_t n = 40;
  const Vector y = vector_of(backend, normal_values(1000 * n));
  const Vector x = y.part({1, n * n});
  Vector z = zeros_like(x);
  Vector g = zeros_like(x);
  g = square(x);
  const Values weights{0.25, 0.5};
  z = Expression({.kind = Term::Kind::mixed, .z = &x, .inbox = {&y, weights}}) - 0.5 * sign(x) +
      over_root(x, g, 1);
  const Values numbers{norm(y), backend.add_penalty(x, {0, x.size()}, {0.1, 0.2}, z)};
  for (const Codec codec : {Codec{}, {Codec::Kind::sign}, {Codec::Kind::top_k, 100}}) {
    std::vector<std::uint32_t> message(codec.words(x.size()));
    backend.encode(codec, x, message);
    backend.add_decoded(codec, message, 1, z);
  }
  const auto passes = backend.make_sample_passes(n);
  passes->l4_gradient(y, {0, 1000}, x, g);
  Vector sums(backend, dictionary::CodeSums::rows(n, true) * n);
  passes->code_sums(y, {0, 1000}, y.part({0, (n + 2) * n}), sums);
  return {{"the update of a vector", z.to_host()},
          {"a norm and a penalty", numbers},
          {"a dictionary's gradient", g.to_host()},
          {"the sums of sparse codes", sums.to_host()}};
}

/// Runs each operation on both devices. The CPU then takes over the other's results, since rounding
/// errors grow so fast through a deep network that only a gross fault would show at its end.
class TwinKernels final : public nn::Kernels {
 public:
  TwinKernels(Backend& tested, int threads)
      : tested_(tested), cpu_(reference_for(tested, threads)) {}

  void load(const Batch& batch, const nn::Pass& pass) override {
    x_ = vector_of(*cpu_, pass.x.to_host());
    g_ = zeros_like(x_);
    arena_ = Vector(*cpu_, pass.arena.size());
    running_ = vector_of(*cpu_, pass.running->to_host());
    tested_.load(batch, pass);
    cpu_->load(batch, twin(pass));
    compare(pass, nn::Plan::input, batch.inputs.samples.shape, "a batch");
  }

  void read_buffer(const nn::Pass& pass, nn::Buffer buffer, std::span<double> values) override {
    tested_.read_buffer(pass, buffer, values);
  }

  void write_buffer(const nn::Pass& pass, nn::Buffer buffer,
                    std::span<const double> values) override {
    tested_.write_buffer(pass, buffer, values);
    cpu_->write_buffer(twin(pass), buffer, values);
  }

  std::unique_ptr<nn::Stage> make_stage(const nn::Operation& op, std::size_t capacity) override {
    return std::make_unique<TwinStage>(*this, op, capacity);
  }

 private:
  class TwinStage final : public nn::Stage {
   public:
    TwinStage(TwinKernels& both, const nn::Operation& op, std::size_t capacity)
        : both_(both),
          op_(op),
          name_(fmt::format("operation {} ({} to {})", ++both.stages_, to_string(op.in.shape),
                            to_string(op.out.shape))),
          tested_(both.tested_.make_stage(op, capacity)),
          cpu_(both.cpu_->make_stage(op, capacity)) {}

    void forward(const nn::Pass& pass) override {
      tested_->forward(pass);
      cpu_->forward(both_.twin(pass));
      const nn::Operation op = op_;
      if (op.in.kept) both_.compare(pass, *op.in.kept, op.in.shape, "the input of " + name_);
      both_.compare(pass, op.out.values, op.out.shape, "the output of " + name_);
      if (op.out.pool_choices) both_.take_over(pass, *op.out.pool_choices, op.out.shape);
      if (op.out.norm) both_.compare_norm(pass, *op.out.norm, op.out.shape.channels, name_);
    }

    void backward(const nn::Pass& pass, Vector& g, bool add) override {
      const auto [in, out] = std::pair(op_.in, op_.out);
      const double flow = length_of(both_.take_over(pass, out.gradient, out.shape));
      tested_->backward(pass, g, add);
      cpu_->backward(both_.twin(pass), both_.g_, add);
      const std::string what = "a gradient of " + name_;
      const auto compare = [&](Range range, double floor) {
        require_close(what, g.part(range).to_host(), both_.g_.part(range).to_host(),
                      tolerance_of(both_.tested_, /*kinked=*/true), floor);
      };
      compare(op_.weights, flow);
      if (out.biases) compare({*out.biases, out.shape.channels}, flow);
      if (!in.gradient) return;
      const double onward = both_.compare(pass, *in.gradient, in.shape, what, /*kinked=*/true);
      for (const auto& norm : {in.main.norm, in.skip.value_or(nn::Source{}).norm}) {
        if (!norm) continue;
        compare({norm->parameters, 2 * in.shape.channels}, onward);
        both_.compare_norm(pass, *norm, in.shape.channels, name_);
      }
    }

   private:
    TwinKernels& both_;
    nn::Operation op_;
    std::string name_;
    std::unique_ptr<nn::Stage> tested_;
    std::unique_ptr<nn::Stage> cpu_;
  };

  nn::Pass twin(const nn::Pass& pass) {
    return {x_, arena_, pass.offsets, pass.samples, &running_};
  }

  Values take_over(const nn::Pass& pass, nn::Buffer buffer, Shape shape) {
    Values found(pass.samples * shape.size());
    tested_.read_buffer(pass, buffer, found);
    cpu_->write_buffer(twin(pass), buffer, found);
    return found;
  }

  /// Returns the length of the values.
  double compare(const nn::Pass& pass, nn::Buffer buffer, Shape shape, std::string_view what,
                 bool kinked = false) {
    Values truth(pass.samples * shape.size());
    cpu_->read_buffer(twin(pass), buffer, truth);
    require_close(what, take_over(pass, buffer, shape), truth, tolerance_of(tested_, kinked));
    return length_of(truth);
  }

  /// The means and deviations. The other coefficients follow from them by formulas that both share.
  void compare_norm(const nn::Pass& pass, const nn::Norm& norm, std::size_t channels,
                    const std::string& name) {
    const Range rows{pass.offsets[norm.coefficients], nn::Norm::rows * channels};
    const auto moments = [&](const Vector& arena) {
      Values both = arena.part({rows.first + nn::Norm::mean * channels, 2 * channels}).to_host();
      for (double& inverse : std::span(both).last(channels)) inverse = 1 / inverse;
      return both;
    };
    require_close("the batch norm of " + name, moments(pass.arena), moments(arena_),
                  tolerance_of(tested_, /*kinked=*/true));
    arena_.write(pass.arena.part(rows).to_host(), rows.first);
  }

  Backend& tested_;
  std::unique_ptr<Backend> cpu_;
  Vector x_{*cpu_, 0};
  Vector g_{*cpu_, 0};
  Vector arena_{*cpu_, 0};
  Vector running_{*cpu_, 0};
  int stages_ = 0;
};

}  // namespace

void cross_check_vectors(Backend& backend) {
  const auto found = vector_results(backend);
  const auto truth = vector_results(*reference_for(backend, 1));
  for (std::size_t i = 0; i < found.size(); ++i) {
    require_close(found[i].first, found[i].second, truth[i].second,
                  tolerance_of(backend, /*kinked=*/i + 1 == found.size()));
  }
}

void cross_check_network(Backend& backend, const nn::Plan& plan, int threads) {
  const std::vector<std::size_t> rows{0, 1, 2, 3};
  const Shape shape = plan.operations.front().in.shape;
  const Samples samples{shape, normal_values(rows.size() * shape.size())};
  const Inputs inputs(samples, no_scaling(shape.channels));
  TwinKernels kernels(backend, threads);
  nn::Executor model(plan, rows.size(), backend, kernels);
  Vector x(backend, model.parameters());
  Vector g = zeros_like(x);
  nn::initialize(plan, x, /*seed=*/0);
  x.write(in_bf16(x.to_host()));
  const auto taken = std::span(rows).first(std::min(rows.size(), model.capacity()));
  Values outputs(taken.size() * model.outputs());
  model.forward(x, {inputs, taken}, outputs);
  model.backward(x, normal_values(outputs.size()), g, /*add=*/false);
}

}  // namespace dunlin::cuda
