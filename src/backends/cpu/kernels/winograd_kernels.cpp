#include "backends/cpu/kernels/winograd_kernels.hpp"

#include "backends/cpu/kernels/targets.hpp"

#include <algorithm>
#include <array>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "backends/cpu/kernels/winograd_kernels.cpp"
#include <hwy/foreach_target.h>

#include "backends/cpu/kernels/lanes.hpp"
#include "backends/cpu/kernels/winograd_rules.hpp"

HWY_BEFORE_NAMESPACE();
namespace dunlin::cpu::HWY_NAMESPACE {
namespace {

/// Where a tile lies. Rows outside the image point to the margin; columns outside are skipped.
template <class T, std::size_t Side>
struct Tile {
  std::array<T*, Side> rows;
  std::size_t row_size;
  std::size_t channels;
  std::size_t left;  ///< the offset of its first column, which wraps around if that is outside
};

/// Calls body(tag, tile, channel, the offset of its row in each matrix) for vectors of channels.
template <class Rule, class T, class Body>
HWY_INLINE void for_tiles(const Tiles& tiles, T* images, const Body& body) {
  const Shape shape = tiles.shape;
  const std::size_t across = ceil_div(shape.width, winograd_step);
  const std::size_t down = ceil_div(shape.height, winograd_step);
  const std::size_t row_size = shape.width * shape.channels;
  for (std::size_t index = tiles.range.first; index < tiles.range.end();) {
    T* image = images + index / across / down * shape.size();
    const std::size_t top = index / across % down * winograd_step - Rule::border;
    Tile<T, Rule::side> tile{{}, row_size, shape.channels, 0};
    for (std::size_t i = 0; i < Rule::side; ++i) {
      tile.rows[i] = top + i < shape.height ? image + (top + i) * row_size : tiles.margin;
    }
    for (std::size_t x = index % across; x < across && index < tiles.range.end(); ++x, ++index) {
      tile.left = (x * winograd_step - Rule::border) * shape.channels;
      for_lanes<float>(0, shape.channels, [&](auto d, std::size_t c) DUNLIN_INLINE {
        body(d, tile, c, (index - tiles.range.first) * shape.channels);
      });
    }
  }
}

// The next two are not inlined, because compilers would then compute and store all their addresses
// before the loop over channels, which is often of one turn.

template <class Rule, class D>
HWY_NOINLINE void tile_to_points(D d, const Tile<const float, Rule::side>& tile,
                                 std::size_t channel, float* point, std::size_t pitch) {
  using Line = std::array<hn::Vec<D>, Rule::side>;
  std::array<Line, 6> half;
  std::size_t column = tile.left + channel;
  unrolled<Rule::side>([&](std::size_t x) DUNLIN_INLINE {
    std::array<hn::Vec<D>, 6> mapped;
    if (column < tile.row_size) {
      Line line;
      unrolled<Rule::side>([&](std::size_t y)
                               DUNLIN_INLINE { line[y] = hn::LoadU(d, tile.rows[y] + column); });
      mapped = Rule::forth(d, line);
    } else {
      unrolled<6>([&](std::size_t u) DUNLIN_INLINE { mapped[u] = hn::Zero(d); });
    }
    unrolled<6>([&](std::size_t u) DUNLIN_INLINE { half[u][x] = mapped[u]; });
    column += tile.channels;
  });
  unrolled<6>([&](std::size_t u) DUNLIN_INLINE {
    const auto mapped = Rule::forth(d, half[u]);
    unrolled<6>([&](std::size_t v) DUNLIN_INLINE {
      hn::StoreU(mapped[v], d, point);
      point += pitch;
    });
  });
}

template <class Rule, class D>
HWY_NOINLINE void points_to_tile(D d, const Tile<float, Rule::side>& HWY_RESTRICT tile,
                                 std::size_t channel, const float* point, std::size_t pitch) {
  using Line = std::array<hn::Vec<D>, 6>;
  std::array<Line, Rule::side> half;
  unrolled<6>([&](std::size_t u) DUNLIN_INLINE {
    Line line;
    unrolled<6>([&](std::size_t v) DUNLIN_INLINE {
      line[v] = hn::LoadU(d, point);
      point += pitch;
    });
    const auto mapped = Rule::back(d, line);
    unrolled<Rule::side>([&](std::size_t x) DUNLIN_INLINE { half[x][u] = mapped[x]; });
  });
  unrolled<Rule::side>([&](std::size_t x) DUNLIN_INLINE {
    const std::size_t column = tile.left + channel + x * tile.channels;
    if (column >= tile.row_size) return;
    const auto mapped = Rule::back(d, half[x]);
    unrolled<Rule::side>([&](std::size_t y) DUNLIN_INLINE {
      float* pixel = tile.rows[y] + column;
      hn::StoreU(Rule::adds ? hn::LoadU(d, pixel) + mapped[y] : mapped[y], d, pixel);
    });
  });
}

template <class Rule>
void to_points(const Tiles& tiles, const float* images, float* points) {
  std::fill_n(tiles.margin, tiles.shape.width * tiles.shape.channels, 0);
  for_tiles<Rule>(tiles, images,
                  [&](auto d, const auto& tile, std::size_t c, std::size_t row) DUNLIN_INLINE {
                    tile_to_points<Rule>(d, tile, c, points + row + c, tiles.pitch);
                  });
}

template <class Rule>
void from_points(const Tiles& tiles, const float* points, float* images) {
  for_tiles<Rule>(tiles, images,
                  [&](auto d, const auto& tile, std::size_t c, std::size_t row) DUNLIN_INLINE {
                    points_to_tile<Rule>(d, tile, c, points + row + c, tiles.pitch);
                  });
}

class Kernels final : public WinogradKernels {
 public:
  void transform(Of of, const Tiles& tiles, const float* images, float* points) const override {
    if (of == Of::input) to_points<InputRule>(tiles, images, points);
    if (of == Of::filter) to_points<FilterRule>(tiles, images, points);
    if (of == Of::output) to_points<OutputRule>(tiles, images, points);
  }

  void transform_back(Of of, const Tiles& tiles, const float* points,
                      float* images) const override {
    if (of == Of::input) from_points<InputRule>(tiles, points, images);
    if (of == Of::filter) from_points<FilterRule>(tiles, points, images);
    if (of == Of::output) from_points<OutputRule>(tiles, points, images);
  }
};

const WinogradKernels& instance() {
  static const Kernels kernels;
  return kernels;
}

}  // namespace
}  // namespace dunlin::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
DUNLIN_DISPATCH(WinogradKernels, winograd_kernels)
#endif
