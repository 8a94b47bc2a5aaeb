#pragma once

#include <cstddef>

namespace dunlin {

/// The indices first, first + 1, ..., first + size - 1.
struct Range {
  std::size_t first = 0;
  std::size_t size = 0;

  constexpr std::size_t end() const { return first + size; }

  /// The `index`-th of `parts` consecutive pieces whose sizes differ by at most one.
  constexpr Range part(std::size_t index, std::size_t parts) const {
    const std::size_t begin = size * index / parts;
    return {first + begin, size * (index + 1) / parts - begin};
  }

  /// The piece of at most `most` indices that starts at `from`.
  constexpr Range piece(std::size_t from, std::size_t most) const {
    return {from, end() - from < most ? end() - from : most};
  }
};

template <class T>
constexpr T ceil_div(T numerator, T denominator) {
  return (numerator + denominator - 1) / denominator;
}

}  // namespace dunlin
