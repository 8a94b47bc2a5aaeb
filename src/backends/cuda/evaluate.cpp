#include "backends/cuda/evaluate.hpp"

#include "backends/cuda/kernels/vector_kernels.hpp"

#include <utility>

namespace dunlin::cuda {
namespace {

/// A user's map runs on the host, so its vector goes there and back.
template <class T>
void map_on_host(Gpu& gpu, const Term& term, T* mapped) {
  constexpr std::size_t chunk = 1 << 18;
  const Range all{0, term.z->size()};
  std::vector<double> values;
  for (std::size_t first = 0; first < all.size; first += chunk) {
    values.resize(all.piece(first, chunk).size);
    gpu.read(term.z->data<T>() + first, std::span(values));
    (*term.map)(values);
    gpu.write(mapped + first, std::span<const double>(values));
  }
}

}  // namespace

template <class T>
void evaluate(Gpu& gpu, DeviceMemory& scratch, Vector& result, const Expression& expression) {
  const std::size_t size = result.size();
  Combine<T> kernel{.size = size};
  std::size_t maps = 0;
  std::size_t summands = 0;
  for (const Term& term : expression.terms()) {
    maps += term.kind == Term::Kind::mapped ? 1 : 0;
    summands += 1 + term.inbox.weights.size();
  }
  // The result may be an operand, so a sum that takes several launches grows elsewhere.
  const std::size_t room = (maps + (summands > kernel.summands.size() ? 1 : 0)) * size;
  if (!gpu.reserve(scratch, room * sizeof(T))) return;
  T* spare = scratch.array<T>(room);
  kernel.result = spare + maps * size;
  const auto add = [&](const Summand<T>& summand) {
    if (kernel.count == kernel.summands.size()) {
      gpu.each(kernel.threads(), kernel);
      kernel.summands[0] = {.z = kernel.result};
      kernel.count = 1;
    }
    kernel.summands[kernel.count++] = summand;
  };

  for (const Term& term : expression.terms()) {
    const T* z = term.z->data<T>();
    if (term.kind == Term::Kind::mapped) {
      map_on_host(gpu, term, spare);
      z = std::exchange(spare, spare + size);
    }
    const auto [copies, weights, row_sum] = term.inbox;
    for (std::size_t j = 0; j < weights.size(); ++j) {
      add({Term::Kind::mixed, static_cast<T>(term.scale) * static_cast<T>(weights[j]), z,
           copies->template data<T>() + j * size});
    }
    add({term.kind == Term::Kind::mixed ? Term::Kind::plain : term.kind,
         static_cast<T>(term.scale * row_sum), z,
         term.other != nullptr ? term.other->data<T>() : nullptr, static_cast<T>(term.offset)});
  }
  kernel.result = result.data<T>();
  gpu.each(kernel.threads(), kernel);
}

template void evaluate<float>(Gpu&, DeviceMemory&, Vector&, const Expression&);
template void evaluate<double>(Gpu&, DeviceMemory&, Vector&, const Expression&);

}  // namespace dunlin::cuda
