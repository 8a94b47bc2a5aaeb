#pragma once

#include <dunlin/data/image.hpp>

#include "io/files.hpp"

namespace dunlin {

/// The file appears only when whole. `exif` is a block as read_exif gives it.
void write_png(const Path& path, const Image& image, std::string_view exif = {});

}  // namespace dunlin
