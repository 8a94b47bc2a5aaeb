#pragma once

#include "io/files.hpp"

#include <map>

namespace dunlin {

/// The data of a PNG's chunks, by their names.
using PngChunks = std::map<std::string, std::string>;

/// What a JPEG or PNG file says of how to show its pixels: its Exif block and its colour space.
PngChunks read_metadata(const Path& path);

}  // namespace dunlin
