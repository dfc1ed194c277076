// The one matrix product: C = A B, with a bias and a ReLU folded in.
//
//   rung::multiply(c, a, b);                 // Views, or any Eigen matrices, maps and blocks.
//   rung::multiply(c, Strided(a).transposed(), b);
//
// It takes any sizes, never allocates, and uses the stack only for a transposed A: a kilobyte on a
// Cortex-M4. Eigen's own product takes tens of kilobytes there, and can link malloc.
#pragma once

#include "rung/core/matrix.hpp"

namespace rung {

// A matrix to read, whose element (row, col) is data[row * row_stride + col * col_stride].
struct Strided {
  const float* data;
  int rows;
  int cols;
  int row_stride;
  int col_stride;

  constexpr Strided(const float* values, int row_count, int col_count, int row_step, int col_step)
      : data(values),
        rows(row_count),
        cols(col_count),
        row_stride(row_step),
        col_stride(col_step) {}
  template <class T>
  constexpr Strided(MatrixView<T> view) : Strided(view.data, view.rows, view.cols, 1, view.rows) {}
  template <class Dense, class = decltype(std::declval<const Dense&>().rowStride())>
  Strided(const Dense& dense)
      : Strided(dense.data(), static_cast<int>(dense.rows()), static_cast<int>(dense.cols()),
                static_cast<int>(dense.rowStride()), static_cast<int>(dense.colStride())) {}

  constexpr Strided transposed() const { return {data, cols, rows, col_stride, row_stride}; }
};

struct ProductOptions {
  const float* bias = nullptr;  // One value for each row. Not together with `accumulate`.
  bool accumulate = false;      // Add to C instead of replacing it.
  bool relu = false;
};

// C must not overlap A or B.
void multiply(Matrix c, const Strided& a, const Strided& b, const ProductOptions& options = {});

// Copies any strided matrix, such as a transposed one, into plain columns.
void pack(Matrix to, const Strided& from);

}  // namespace rung
