#pragma once

#include <dunlin/data/image.hpp>

#include "io/files.hpp"

namespace dunlin {

/// Whether the name ends as that of a PNG or JPEG file does.
bool is_image(const Path& path);

/// The contents decide the format, since downloaded files are often misnamed. Without `values` it
/// reads only the header. Any transparency goes to `alpha`, or is dropped.
Image read_image(const Path& path, bool values = true, std::vector<std::uint16_t>* alpha = nullptr);

}  // namespace dunlin
