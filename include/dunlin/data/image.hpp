#pragma once

#include <dunlin/data/samples.hpp>

namespace dunlin {

/// Grey or RGB, row after row, of 8 or 16 bits.
struct Image {
  Shape shape;
  bool deep = false;
  std::vector<std::uint16_t> values;

  double white() const { return deep ? 65'535 : 255; }
};

}  // namespace dunlin
