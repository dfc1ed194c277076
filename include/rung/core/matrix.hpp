// Views of column-major matrices. A column is one sample, so its values lie together.
// eigen.hpp turns them into Eigen maps; headers that only pass them on compile without Eigen.
#pragma once

#include "rung/core/span.hpp"

namespace rung {

template <class T>
struct MatrixView {
  T* data = nullptr;
  int rows = 0;
  int cols = 0;

  constexpr int size() const { return rows * cols; }
  constexpr Span<T> flat() const { return {data, size()}; }
  constexpr Span<T> column(int index) const { return flat().row(index, rows); }
  constexpr T& operator()(int row, int col) const { return column(col)[row]; }
  constexpr operator MatrixView<const T>() const { return {data, rows, cols}; }
};

using Matrix = MatrixView<float>;
using ConstMatrix = MatrixView<const float>;

}  // namespace rung
