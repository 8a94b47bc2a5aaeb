#pragma once

#include <dunlin/data/samples.hpp>

#include "io/files.hpp"

namespace dunlin {

/// Grey or RGB, of 8 or 16 bits. Transparency is dropped.
struct Image {
  Shape shape;
  bool deep = false;
  std::vector<std::uint16_t> values;
};

/// Whether the name ends as that of a PNG or JPEG file does.
bool is_image(const Path& path);

/// The contents decide the format, since downloaded files are often misnamed. Without `values` it
/// reads only the header.
Image read_image(const Path& path, bool values = true);

}  // namespace dunlin
