#pragma once

#include <dunlin/data/image.hpp>

#include "io/files.hpp"

namespace dunlin {

/// The file appears only when whole.
void write_png(const Path& path, const Image& image);

}  // namespace dunlin
