#pragma once

#include <dunlin/base/range.hpp>

namespace dunlin::cpu {

/// A view of a matrix. One of its steps is 1.
template <class T>
struct Matrix {
  T* data = nullptr;
  std::size_t rows = 0;
  std::size_t columns = 0;
  std::size_t row_step = columns;
  std::size_t column_step = 1;

  Matrix transposed() const { return {data, columns, rows, column_step, row_step}; }

  Matrix some_rows(Range range) const {
    return {data + range.first * row_step, range.size, columns, row_step, column_step};
  }

  Matrix some_columns(Range range) const { return transposed().some_rows(range).transposed(); }
};

/// c = ab, or c += ab. The rows of c are contiguous.
template <class T>
struct Product {
  Matrix<const T> a;
  Matrix<const T> b;
  Matrix<T> c;
  bool add = false;
  /// A value that many entries of a may have. If it is not 0, zeros may not sum to exactly zero.
  float background = 0;
};

/// One of `count` even parts of [0, size), which begin at multiples of `grain`.
inline Range even_part(std::size_t size, std::size_t grain, std::size_t index, std::size_t count) {
  const Range grains = Range{0, ceil_div(size, grain)}.part(index, count);
  return Range{0, size}.piece(grains.first * grain, grains.size * grain);
}

/// Calls body(part) for even parts of a product, which add up to it. `most_depth` is a multiple of
/// `depth_grain`.
template <class T, class Body>
void for_each_block(const Product<T>& p, std::size_t most_rows, std::size_t most_depth,
                    std::size_t depth_grain, const Body& body) {
  const std::size_t heights = ceil_div(p.c.rows, most_rows);
  const std::size_t depths = ceil_div(p.a.columns, most_depth);
  for (std::size_t i = 0; i < heights; ++i) {
    const Range rows = Range{0, p.c.rows}.part(i, heights);
    for (std::size_t k = 0; k < depths; ++k) {
      const Range depth = even_part(p.a.columns, depth_grain, k, depths);
      body(Product<T>{p.a.some_rows(rows).some_columns(depth), p.b.some_rows(depth),
                      p.c.some_rows(rows), p.add || k > 0, p.background});
    }
  }
}

template <class T>
Matrix<const T> operand(const T* data, std::size_t rows, std::size_t columns) {
  return {data, rows, columns};
}

}  // namespace dunlin::cpu
