#include "backends/cpu/linear_map.hpp"

#include "backends/cpu/kernels/image_kernels.hpp"
#include "backends/cpu/kernels/winograd_kernels.hpp"

#include <algorithm>

namespace dunlin::cpu {
namespace {

using Of = WinogradKernels::Of;

std::size_t tiles_of(Shape shape) {
  return ceil_div(shape.height, winograd_step) * ceil_div(shape.width, winograd_step);
}

/// At each point, M = V Uᵀ for the transformed input V and filters U. The backward pass is the
/// transpose of each step, so one transform of ∂out serves both ∂U = ∂Mᵀ V and ∂V = ∂M U.
class WinogradConvolution final : public LinearMap<float> {
 public:
  explicit WinogradConvolution(const nn::Operation& op)
      : in_(op.in.shape),
        out_(op.mapped),
        filter_pitch_(odd_lines<float>(in_.channels * out_.channels)) {}

  std::size_t chunk() const override { return std::max<std::size_t>(1, block() / tiles_of(in_)); }

  std::size_t form_size() const override { return winograd_points * filter_pitch_; }

  const float* forward_weights(Team& team, const float* weights) const override {
    constexpr std::size_t taps = 9;
    const std::size_t inputs = in_.channels;
    const std::size_t outputs = out_.channels;
    float* form = team.shared().array<float>(form_size());
    for_filters(team, inputs, outputs, [&](Worker& worker, const Tiles& filters) {
      float* swapped = worker.chunk.array<float>(filters.range.size * taps * outputs);
      for (std::size_t tap = 0; tap < taps; ++tap) {
        const Matrix<const float> from{weights + tap * inputs, outputs, inputs, taps * inputs};
        image_kernels<float>().transpose(
            from.some_columns(filters.range),
            {swapped + tap * outputs, filters.range.size, outputs, taps * outputs});
      }
      Tiles own = filters;
      own.range.first = 0;
      kernels_.transform(Of::filter, own, swapped, form + filters.range.first * outputs);
    });
    return form;
  }

  const float* backward_weights(Team& team, const float* weights) const override {
    float* form = team.shared().array<float>(form_size());
    for_filters(team, out_.channels, in_.channels, [&](Worker& /*worker*/, const Tiles& filters) {
      kernels_.transform(Of::filter, filters, weights, form + filters.range.first * in_.channels);
    });
    return form;
  }

  void store_gradient(Team& team, const float* form, float* g, bool add) const override {
    for_filters(team, out_.channels, in_.channels, [&](Worker& /*worker*/, const Tiles& filters) {
      const std::size_t size = filters.shape.size();
      if (!add) std::fill_n(g + filters.range.first * size, filters.range.size * size, 0);
      kernels_.transform_back(Of::filter, filters, form + filters.range.first * in_.channels, g);
    });
  }

  void forward(Worker& worker, std::size_t images, const float* weights, const float* in,
               float* out) const override {
    for_blocks(worker, images, [&](const Tiles& ins, const Tiles& outs, float* v, float* m) {
      const std::size_t rows = ins.range.size;
      kernels_.transform(Of::input, ins, in, v);
      for (std::size_t point = 0; point < winograd_points; ++point) {
        worker.multiply_in_convolution(
            {operand(v + point * ins.pitch, rows, in_.channels),
             operand(weights + point * filter_pitch_, in_.channels, out_.channels),
             {m + point * outs.pitch, rows, out_.channels}});
      }
      kernels_.transform_back(Of::output, outs, m, out);
    });
  }

  void backward(Worker& worker, const MapGradient<float>& job) const override {
    if (job.of_in != nullptr) std::fill_n(job.of_in, job.images * in_.size(), 0);
    for_blocks(worker, job.images, [&](const Tiles& ins, const Tiles& outs, float* v, float* m) {
      const std::size_t rows = ins.range.size;
      kernels_.transform(Of::input, ins, job.in, v);
      kernels_.transform(Of::output, outs, job.of_out, m);
      for (std::size_t point = 0; point < winograd_points; ++point) {
        const std::size_t filters = point * filter_pitch_;
        const auto of_m = operand(m + point * outs.pitch, rows, out_.channels);
        float* v_here = v + point * ins.pitch;
        worker.multiply_in_convolution({of_m.transposed(),
                                        operand(v_here, rows, in_.channels),
                                        {job.of_weights + filters, out_.channels, in_.channels},
                                        job.add || ins.range.first > 0});
        if (job.of_in == nullptr) continue;
        worker.multiply_in_convolution({of_m,
                                        operand(job.weights + filters, out_.channels, in_.channels),
                                        {v_here, rows, in_.channels}});
      }
      if (job.of_in != nullptr) kernels_.transform_back(Of::input, ins, v, job.of_in);
    });
  }

 private:
  /// The tiles to take at once: few enough for the cache, and enough to repay reading the filters.
  std::size_t block() const {
    return std::clamp<std::size_t>(std::min(in_.channels, out_.channels), 64, 256);
  }

  template <class Body>
  void for_blocks(Worker& worker, std::size_t images, const Body& body) const {
    const Range all{0, images * tiles_of(in_)};
    const std::size_t in_pitch = odd_lines<float>(block() * in_.channels);
    const std::size_t out_pitch = odd_lines<float>(block() * out_.channels);
    const auto [v, m, margin] =
        worker.operand.arrays<float>(winograd_points * in_pitch, winograd_points * out_pitch,
                                     in_.width * std::max(in_.channels, out_.channels));
    for (std::size_t first = 0; first < all.size; first += block()) {
      const Range tiles = all.piece(first, block());
      body(Tiles{in_, tiles, in_pitch, margin}, Tiles{out_, tiles, out_pitch, margin}, v, m);
    }
  }

  /// Goes through `count` filters of `channels` channels, a few at a time.
  template <class Body>
  void for_filters(Team& team, std::size_t count, std::size_t channels, const Body& body) const {
    constexpr std::size_t few = 16;
    team.split({0, count}, few, [&](Worker& worker, Range part) {
      float* margin = worker.operand.array<float>(3 * channels);
      for (std::size_t first = part.first; first < part.end(); first += few) {
        body(worker, Tiles{{3, 3, channels}, part.piece(first, few), filter_pitch_, margin});
      }
    });
  }

  const WinogradKernels& kernels_ = winograd_kernels();
  Shape in_;
  Shape out_;
  std::size_t filter_pitch_;
};

}  // namespace

// The transforms cost about as much as products over 16 more channels, or over 32 more tiles.
bool winograd_pays(const nn::Operation& op, std::size_t capacity) {
  if (op.side != 3 || op.stride != 1) return false;
  const std::size_t inputs = op.in.shape.channels;
  const std::size_t outputs = op.mapped.channels;
  const std::size_t tiles = capacity * tiles_of(op.mapped);
  const std::size_t direct = 9 * capacity * op.mapped.pixels() * inputs * outputs;
  return winograd_points * ((tiles + 32) * inputs * outputs + 8 * tiles * (inputs + outputs)) <
         direct;
}

std::unique_ptr<LinearMap<float>> make_winograd_convolution(const nn::Operation& operation) {
  return std::make_unique<WinogradConvolution>(operation);
}

}  // namespace dunlin::cpu
