#include "backends/cuda/stage.hpp"

#include "backends/cuda/kernels/channel_kernels.hpp"
#include "backends/cuda/linear_map.hpp"

namespace dunlin::cuda {
namespace {

using nn::Norm;
using nn::Pass;

/// Calls work<Width>() with the widest packs that the rows are made of.
template <class A, class Work>
void with_width(Extent extent, const Work& work) {
  if (extent.channels % widest<A> == 0) return work.template operator()<widest<A>>();
  work.template operator()<1>();
}

/// Batch norm, the residual sum and ReLU together cost one pass over the batch on each side of the
/// linear map, and batch norm's measurement a further read.
template <class A>
class GpuStage final : public nn::Stage {
 public:
  using T = Real<A>;

  GpuStage(Workshop& shop, const nn::Operation& operation, std::size_t capacity)
      : shop_(shop),
        gpu_(shop.gpu),
        op_(operation),
        capacity_(capacity),
        map_(make_linear_map<A>(shop, operation, capacity)) {
    // So that a run that cannot fit is refused before it starts.
    scratch(shop.in, in().shape);
    scratch(shop.of_in, in().shape);
    scratch(shop.of_out, out().shape);
    if (out().pool_choices) scratch(shop.mapped, op_.mapped);
  }

  void forward(const Pass& pass) override {
    gpu_.attend();
    A* values = at(pass, out().values);
    A* mapped = out().pool_choices ? scratch(shop_.mapped, op_.mapped) : values;
    map_->forward(pass.samples, pass.x.data<T>() + op_.weights.first, inlet(pass), mapped);
    if (const auto choices = out().pool_choices) {
      gpu_.each(pass.samples * out().shape.size(),
                Pool<A>{op_.mapped, out().shape, mapped, values, at(pass, *choices)});
    }
    if (const auto first = out().biases; first || out().relu) {
      const T* biases = first ? pass.x.data<T>() + *first : nullptr;
      join(extent(pass, out().shape), {values, {values}, {}, out().relu, biases});
    }
    if (const auto norm = out().norm) normalize(pass, *norm);
  }

  void backward(const Pass& pass, Vector& g, bool add) override {
    gpu_.attend();
    const auto kept = in().kept;
    const auto gradient = in().gradient;
    const A* values = kept ? at(pass, *kept) : inlet(pass);
    A* result = gradient ? at(pass, *gradient) : nullptr;
    const bool direct = !gradient || (in().is_plain() && !in().adds_to_gradient);
    A* of_in = direct ? result : scratch(shop_.of_in, in().shape);
    map_->backward({pass.samples, values, through_outlet(pass, g, add), of_in,
                    g.data<T>() + op_.weights.first, add});
    if (direct) return;
    const nn::Source skip = in().skip.value_or(nn::Source{});
    join_gradient(extent(pass, in().shape),
                  {of_in, result, in().adds_to_gradient ? result : nullptr,
                   in().relu ? values : nullptr, measured(pass, in().main), measured(pass, skip)},
                  Differentiate<T>{{}, norm_of(pass, in().main, g), norm_of(pass, skip, g), add});
  }

 private:
  const nn::Inlet& in() const { return op_.in; }
  const nn::Outlet& out() const { return op_.out; }
  static A* at(const Pass& pass, nn::Buffer buffer) { return activations<A>(pass, buffer); }
  A* scratch(DeviceMemory& memory, Shape shape) const {
    return memory.array<A>(capacity_ * shape.size());
  }
  static Extent extent(const Pass& pass, Shape shape) {
    return {pass.samples * shape.pixels(), shape.channels};
  }

  /// What the linear map takes.
  const A* inlet(const Pass& pass) {
    if (in().is_plain()) return at(pass, in().main.values);
    const auto kept = in().kept;
    const auto skip = in().skip;
    A* values = kept ? at(pass, *kept) : scratch(shop_.in, in().shape);
    join(extent(pass, in().shape),
         {values, term(pass, in().main), skip ? term(pass, *skip) : Affine<A>{}, in().relu});
    return values;
  }

  Affine<A> term(const Pass& pass, const nn::Source& source) const {
    if (!source.norm) return {at(pass, source.values)};
    const ChannelNorm<T> norm(pass, *source.norm, in().shape);
    return {at(pass, source.values), norm.row(Norm::scale), norm.row(Norm::shift)};
  }

  static const A* measured(const Pass& pass, const nn::Source& source) {
    return source.norm ? at(pass, source.values) : nullptr;
  }

  std::optional<typename Differentiate<T>::Source> norm_of(const Pass& pass,
                                                           const nn::Source& source,
                                                           Vector& g) const {
    if (!source.norm) return std::nullopt;
    return {{{pass, *source.norm, in().shape}, g.data<T>() + source.norm->parameters}};
  }

  void normalize(const Pass& pass, const Norm& where) {
    const ChannelNorm<T> norm(pass, where, out().shape);
    const Extent all = extent(pass, out().shape);
    if (pass.running == nullptr) {
      return gpu_.each(all.channels,
                       Recall<T>{norm, pass.statistics->data<T>() + where.statistics});
    }
    with_width<A>(all, [&]<std::size_t Width>() {
      gpu_.sum(all, Moments<A, Width>{{}, at(pass, out().values)},
               Measure<T>{{}, norm, pass.running->data<T>() + where.statistics});
    });
  }

  /// The gradient at the linear map's output.
  const A* through_outlet(const Pass& pass, Vector& g, bool add) {
    const Extent all = extent(pass, out().shape);
    const A* values = at(pass, out().values);
    const A* gradient = at(pass, out().gradient);
    A* own = scratch(shop_.of_out, out().shape);
    if (const auto where = out().norm) {
      const ChannelNorm<T> norm(pass, *where, out().shape);
      join(all, {own,
                 {gradient, norm.row(Norm::scale), norm.row(Norm::offset)},
                 {values, norm.row(Norm::slope)}});
      gradient = own;
    }
    if (const auto biases = out().biases; biases || out().relu) {
      const Extent stored{biases ? 1U : 0U, all.channels};
      join_gradient(all, {gradient, own, nullptr, out().relu ? values : nullptr},
                    Store<T, 3>{{}, g.data<T>() + biases.value_or(0), stored, add});
      gradient = own;
    }
    const auto choices = out().pool_choices;
    if (!choices) return gradient;
    A* unpooled = scratch(shop_.mapped, op_.mapped);
    gpu_.each(pass.samples * op_.mapped.size(),
              Unpool<A>{op_.mapped, out().shape, gradient, at(pass, *choices), unpooled});
    return unpooled;
  }

  void join(Extent all, const Join<A>& job) {
    constexpr std::size_t enough_threads = 1 << 18;
    with_width<A>(all, [&]<std::size_t Width>() {
      const std::size_t packs = all.channels / Width;
      const std::size_t rows = std::min(all.rows, ceil_div(enough_threads, packs));
      gpu_.each(rows * packs, JoinColumns<A, Width>{job, all, rows});
    });
  }

  template <class Finish>
  void join_gradient(Extent all, const JoinGradient<A>& job, const Finish& finish) {
    with_width<A>(all, [&]<std::size_t Width>() {
      gpu_.sum(all, JoinGradientColumns<A, Width>{{}, job}, finish);
    });
  }

  Workshop& shop_;
  Gpu& gpu_;
  nn::Operation op_;
  std::size_t capacity_;
  std::unique_ptr<LinearMap<A>> map_;
};

}  // namespace

template <class A>
std::unique_ptr<nn::Stage> make_stage(Workshop& shop, const nn::Operation& operation,
                                      std::size_t capacity) {
  return std::make_unique<GpuStage<A>>(shop, operation, capacity);
}

template std::unique_ptr<nn::Stage> make_stage<float>(Workshop&, const nn::Operation&, std::size_t);
template std::unique_ptr<nn::Stage> make_stage<double>(Workshop&, const nn::Operation&,
                                                       std::size_t);
template std::unique_ptr<nn::Stage> make_stage<Bf16>(Workshop&, const nn::Operation&, std::size_t);

}  // namespace dunlin::cuda
