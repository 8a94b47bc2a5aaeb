#include "backends/cpu/linear_map.hpp"

#include "backends/cpu/kernels/product_kernels.hpp"
#include "backends/cpu/kernels/vector_kernels.hpp"
#include "backends/cpu/onednn_plans.hpp"

#include <bit>

namespace dunlin::cpu {
namespace {

using Desc = dnnl::memory::desc;
using Type = dnnl::memory::data_type;
using Tag = dnnl::memory::format_tag;

template <class... Sizes>
dnnl::memory::dims dims(Sizes... sizes) {
  return {static_cast<dnnl::memory::dim>(sizes)...};
}

/// A primitive with its plan, which knows the layout of each argument.
template <class Primitive>
struct Planned {
  explicit Planned(const typename Primitive::primitive_desc& description)
      : plan(description), primitive(description) {}

  void run(Worker& worker, std::initializer_list<std::pair<int, const void*>> arguments) const {
    const dnnl::engine engine = plan.get_engine();
    std::unordered_map<int, dnnl::memory> bound;
    const auto bind = [&](int argument, const void* data) {
      const Desc layout = plan.query_md(dnnl::query::exec_arg_md, argument);
      bound.emplace(argument, dnnl::memory(layout, engine, const_cast<void*>(data)));
    };
    for (const auto& [argument, data] : arguments) bind(argument, data);
    bind(DNNL_ARG_SCRATCHPAD, worker.copies().array<std::byte>(plan.scratchpad_desc().get_size()));
    primitive.execute(dnnl::stream(engine), bound);
  }

  typename Primitive::primitive_desc plan;
  Primitive primitive;
};

/// oneDNN's direct convolutions, on operands rounded to bf16. They are planned for one number of
/// images, so a shorter chunk is filled up with zeros.
class Bf16Convolution final : public LinearMap<float> {
 public:
  Bf16Convolution(const nn::Operation& op, std::size_t chunk)
      : op_(op),
        chunk_(chunk),
        forward_(plan<dnnl::convolution_forward>(
            engine_, with_own_scratch(), dnnl::prop_kind::forward_training, direct,
            images(op.in.shape, Type::bf16), filters(Type::bf16, Tag::any),
            images(op.mapped, Type::f32), strides(), padding(), padding())),
        to_input_(plan_backward<dnnl::convolution_backward_data>(
            forward_.plan, direct, images(op.in.shape, Type::f32), filters(Type::bf16, Tag::any),
            images(op.mapped, Type::bf16), strides(), padding(), padding())),
        to_weights_(plan_backward<dnnl::convolution_backward_weights>(
            forward_.plan, direct, images(op.in.shape, Type::bf16), filters(Type::f32, Tag::any),
            images(op.mapped, Type::bf16), strides(), padding(), padding())),
        for_forward_(reorder(filters(Type::f32, Tag::ohwi), forward_.plan.weights_desc())),
        for_backward_(reorder(filters(Type::f32, Tag::ohwi), to_input_.plan.weights_desc())),
        from_form_(reorder(to_weights_.plan.diff_weights_desc(), filters(Type::f32, Tag::ohwi))),
        form_size_(to_weights_.plan.diff_weights_desc().get_size() / sizeof(float)) {}

  std::size_t chunk() const override { return chunk_; }
  std::size_t form_size() const override { return form_size_; }

  const float* forward_weights(Team& team, const float* weights) const override {
    return reordered(team, for_forward_, weights);
  }

  const float* backward_weights(Team& team, const float* weights) const override {
    return reordered(team, for_backward_, weights);
  }

  void store_gradient(Team& team, const float* form, float* g, bool add) const override {
    if (!add) std::fill_n(g, op_.weights.size, 0);
    vector_kernels<float>().add(reordered(team, from_form_, form), g, op_.weights.size);
  }

  void forward(Worker& worker, std::size_t count, const float* weights, const float* in,
               float* out) const override {
    const auto [rounded_in, whole] =
        worker.operand.arrays<float>(size(op_.in.shape), size(op_.mapped));
    forward_.run(worker, {{DNNL_ARG_SRC, rounded(in, op_.in.shape, count, rounded_in)},
                          {DNNL_ARG_WEIGHTS, weights},
                          {DNNL_ARG_DST, count == chunk_ ? out : whole}});
    if (count < chunk_) std::copy_n(whole, count * op_.mapped.size(), out);
  }

  void backward(Worker& worker, const MapGradient<float>& job) const override {
    const std::size_t count = job.images;
    const auto [rounded_in, rounded_out, share, whole] = worker.operand.arrays<float>(
        size(op_.in.shape), size(op_.mapped), form_size_, size(op_.in.shape));
    const void* of_out = rounded(job.of_out, op_.mapped, count, rounded_out);
    to_weights_.run(worker, {{DNNL_ARG_SRC, rounded(job.in, op_.in.shape, count, rounded_in)},
                             {DNNL_ARG_DIFF_DST, of_out},
                             {DNNL_ARG_DIFF_WEIGHTS, job.add ? share : job.of_weights}});
    if (job.add) vector_kernels<float>().add(share, job.of_weights, form_size_);
    if (job.of_in == nullptr) return;
    to_input_.run(worker, {{DNNL_ARG_DIFF_DST, of_out},
                           {DNNL_ARG_WEIGHTS, job.weights},
                           {DNNL_ARG_DIFF_SRC, count == chunk_ ? job.of_in : whole}});
    if (count < chunk_) std::copy_n(whole, count * op_.in.shape.size(), job.of_in);
  }

 private:
  static constexpr auto direct = dnnl::algorithm::convolution_direct;

  std::size_t size(Shape shape) const { return chunk_ * shape.size(); }
  dnnl::memory::dims strides() const { return dims(op_.stride, op_.stride); }
  dnnl::memory::dims padding() const { return dims(op_.side / 2, op_.side / 2); }

  /// Single pixels that do not interact run faster as the rows of one image.
  Desc images(Shape shape, Type type) const {
    constexpr std::size_t width = 32;
    if (op_.side == 1 && op_.stride == 1 && shape.pixels() == 1 && chunk_ % width == 0) {
      return {dims(1, shape.channels, chunk_ / width, width), type, Tag::nhwc};
    }
    return {dims(chunk_, shape.channels, shape.height, shape.width), type, Tag::nhwc};
  }

  Desc filters(Type type, Tag tag) const {
    return {dims(op_.mapped.channels, op_.in.shape.channels, op_.side, op_.side), type, tag};
  }

  dnnl::reorder::primitive_desc reorder(const Desc& from, const Desc& to) const {
    return {engine_, from, engine_, to, with_own_scratch()};
  }

  static const float* reordered(Team& team, const Planned<dnnl::reorder>& how, const float* from) {
    auto* to = team.shared().array<float>(ceil_div(how.plan.dst_desc().get_size(), sizeof(float)));
    team.alone(
        [&](Worker& worker) { how.run(worker, {{DNNL_ARG_FROM, from}, {DNNL_ARG_TO, to}}); });
    return to;
  }

  const void* rounded(const float* values, Shape shape, std::size_t count, void* space) const {
    auto* bits = static_cast<std::uint16_t*>(space);
    product_kernels<float>().round_to_bf16(operand(values, count, shape.size()), bits);
    std::fill(bits + count * shape.size(), bits + size(shape), 0);
    return bits;
  }

  nn::Operation op_;
  std::size_t chunk_;
  dnnl::engine engine_{dnnl::engine::kind::cpu, 0};
  Planned<dnnl::convolution_forward> forward_;
  Planned<dnnl::convolution_backward_data> to_input_;
  Planned<dnnl::convolution_backward_weights> to_weights_;
  Planned<dnnl::reorder> for_forward_;
  Planned<dnnl::reorder> for_backward_;
  Planned<dnnl::reorder> from_form_;
  std::size_t form_size_;
};

}  // namespace

// Each call writes a whole gradient of the weights, so large weights need long chunks.
std::unique_ptr<LinearMap<float>> make_bf16_convolution(Team& team, const nn::Operation& operation,
                                                        std::size_t capacity) {
  const std::size_t pixels = std::clamp<std::size_t>(operation.weights.size / 128, 256, 1024);
  const std::size_t chunk = std::min(std::bit_ceil(ceil_div(pixels, operation.mapped.pixels())),
                                     ceil_div(capacity, team.size()));
  std::unique_ptr<LinearMap<float>> map;
  team.alone(
      [&](Worker& /*worker*/) { map = std::make_unique<Bf16Convolution>(operation, chunk); });
  return map;
}

}  // namespace dunlin::cpu
