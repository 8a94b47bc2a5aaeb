#pragma once

#include "io/files.hpp"

namespace dunlin {

/// The Exif block of a JPEG or PNG file, from its TIFF header on. Empty if there is none.
std::string read_exif(const Path& path);

}  // namespace dunlin
