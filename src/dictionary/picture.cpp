#include "dictionary/picture.hpp"

#include <dunlin/base/range.hpp>

#include <algorithm>
#include <cmath>

namespace dunlin::dictionary {
namespace {

std::size_t side_to_hold(std::size_t count) {
  return static_cast<std::size_t>(std::ceil(std::sqrt(count)));
}

Shape tile_of(Shape shape) {
  if (shape.pixels() > 1 && (shape.channels == 1 || shape.channels == 3)) return shape;
  const std::size_t width = side_to_hold(shape.size());
  return {ceil_div(shape.size(), width), width, 1};
}

}  // namespace

Image draw_atoms(std::span<const double> atoms, Shape shape) {
  constexpr std::size_t wanted_width = 640;
  const Shape tile = tile_of(shape);
  const std::size_t count = atoms.size() / shape.size();
  const std::size_t across =
      std::min(side_to_hold(ceil_div(count * tile.height, tile.width)), count);
  const std::size_t zoom = std::max<std::size_t>(wanted_width / (across * tile.width), 1);
  const std::size_t gap = zoom > 2 ? 2 : 1;
  const Shape cell{zoom * tile.height + gap, zoom * tile.width + gap};
  Image sheet{
      {ceil_div(count, across) * cell.height + gap, across * cell.width + gap, tile.channels},
      false,
      {}};
  sheet.values.assign(sheet.shape.size(), 255);
  for (std::size_t index = 0; index < count; ++index) {
    const auto atom = atoms.subspan(index * shape.size(), shape.size());
    double largest = 1e-300;
    for (const double value : atom) largest = std::max(largest, std::abs(value));
    for (std::size_t y = 0; y < zoom * tile.height; ++y) {
      const std::size_t start = ((index / across * cell.height + gap + y) * sheet.shape.width +
                                 index % across * cell.width + gap) *
                                tile.channels;
      for (std::size_t i = 0; i < zoom * tile.width * tile.channels; ++i) {
        const std::size_t entry =
            (y / zoom * tile.width + i / tile.channels / zoom) * tile.channels + i % tile.channels;
        if (entry < atom.size())
          sheet.values[start + i] =
              static_cast<std::uint16_t>(std::lround(127.5 + 127 * atom[entry] / largest));
      }
    }
  }
  return sheet;
}

}  // namespace dunlin::dictionary
