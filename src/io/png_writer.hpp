#pragma once

#include <dunlin/data/image.hpp>

#include "io/image_metadata.hpp"

namespace dunlin {

/// The file appears only when whole. `alpha` has a value for each pixel, or none.
void write_png(const Path& path, const Image& image, const PngChunks& metadata = {},
               std::span<const std::uint16_t> alpha = {});

}  // namespace dunlin
