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
};

template <class T>
Matrix<const T> operand(const T* data, std::size_t rows, std::size_t columns) {
  return {data, rows, columns};
}

}  // namespace dunlin::cpu
