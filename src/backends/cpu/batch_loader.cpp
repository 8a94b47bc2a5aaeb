#include "backends/cpu/batch_loader.hpp"

#include "backends/cpu/kernels/vector_kernels.hpp"
#include "backends/formulas.hpp"

namespace dunlin::cpu {
namespace {

/// `Channels` is the image's, or 0 for any number.
template <std::size_t Channels, class T>
void augment(const Inputs& inputs, Augmentation how, const T* image, T* __restrict out) {
  const Shape shape = inputs.samples.shape;
  const std::size_t channels = Channels > 0 ? Channels : shape.channels;
  for (std::size_t y = 0; y < shape.height; ++y) {
    for (std::size_t x = 0; x < shape.width; ++x, out += channels) {
      const std::size_t pixel = source_pixel(how, shape, y, x);
      if (pixel < shape.pixels()) {
        std::copy_n(image + pixel * channels, channels, out);
        continue;
      }
      for (std::size_t c = 0; c < channels; ++c) {
        out[c] = static_cast<T>(-inputs.offset[c] * inputs.factor[c]);
      }
    }
  }
}

}  // namespace

template <class T>
void load_batch(Team& team, const Batch& batch, T* out) {
  const VectorKernels<T>& kernels = vector_kernels<T>();
  const std::size_t size = batch.inputs.samples.shape.size();
  const std::size_t channels = batch.inputs.samples.shape.channels;
  const auto move = channels == 1 ? augment<1, T> : channels == 3 ? augment<3, T> : augment<0, T>;
  const auto load = [&](Worker& worker, Range part) {
    if (batch.augmentations.empty()) {
      return kernels.gather(batch.inputs, batch.rows.subspan(part.first, part.size),
                            out + part.first * size);
    }
    T* image = worker.chunk.array<T>(size);
    for (std::size_t i = part.first; i < part.end(); ++i) {
      kernels.gather(batch.inputs, batch.rows.subspan(i, 1), image);
      move(batch.inputs, batch.augmentations[i], image, out + i * size);
    }
  };
  team.split({0, batch.rows.size()}, ceil_div(Team::vector_grain, size), load);
}

template void load_batch(Team&, const Batch&, float*);
template void load_batch(Team&, const Batch&, double*);

}  // namespace dunlin::cpu
