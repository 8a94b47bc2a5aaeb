#include <dunlin/data/samples.hpp>

#include <fmt/format.h>

namespace dunlin {

std::string to_string(Shape shape) {
  if (shape.pixels() == 1) return fmt::format("{}", shape.channels);
  return fmt::format("{}x{}x{}", shape.height, shape.width, shape.channels);
}

}  // namespace dunlin
