#include "backends/cpu/batch_loader.hpp"

#include "backends/cpu/kernels/vector_kernels.hpp"

namespace dunlin::cpu {
namespace {

template <class T>
void augment(const Inputs& inputs, Augmentation how, const T* image, T* out) {
  const Shape shape = inputs.samples.shape;
  for (std::size_t y = 0; y < shape.height; ++y) {
    for (std::size_t x = 0; x < shape.width; ++x) {
      // A position before the first wraps around, and so is outside too.
      const std::size_t from_y = y - how.down;
      const std::size_t from_x = (how.flip ? shape.width - 1 - x : x) - how.right;
      const bool inside = from_y < shape.height && from_x < shape.width;
      const std::size_t from = (from_y * shape.width + from_x) * shape.channels;
      for (std::size_t c = 0; c < shape.channels; ++c) {
        *out++ = inside ? image[from + c] : static_cast<T>(-inputs.offset[c] * inputs.factor[c]);
      }
    }
  }
}

}  // namespace

template <class T>
void load_batch(Team& team, const Batch& batch, T* out) {
  const VectorKernels<T>& kernels = vector_kernels<T>();
  const std::size_t size = batch.inputs.samples.shape.size();
  const auto load = [&](Worker& worker, Range part) {
    if (batch.augmentations.empty()) {
      return kernels.gather(batch.inputs, batch.rows.subspan(part.first, part.size),
                            out + part.first * size);
    }
    T* image = worker.chunk.array<T>(size);
    for (std::size_t i = part.first; i < part.end(); ++i) {
      kernels.gather(batch.inputs, batch.rows.subspan(i, 1), image);
      augment(batch.inputs, batch.augmentations[i], image, out + i * size);
    }
  };
  team.split({0, batch.rows.size()}, ceil_div(Team::vector_grain, size), load);
}

template void load_batch(Team&, const Batch&, float*);
template void load_batch(Team&, const Batch&, double*);

}  // namespace dunlin::cpu
