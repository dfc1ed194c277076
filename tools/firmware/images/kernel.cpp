// Instructions for each multiply-accumulate of the product: 64 by 64 times a vector, and times 32
// columns. Whole numbers make the sums exact, so they are checked too.
#include "board.hpp"
#include "rung/core/random.hpp"
#include "rung/math/product.hpp"

namespace {

constexpr int kSize = 64;
float a[kSize * kSize];
float b[kSize * kSize];
float c[kSize * 32];

rung::Status measure(const char* name, const rung::Strided& left, int columns) {
  constexpr int kRepeats = 16;
  const rung::Matrix result{c, kSize, columns};
  const rung::Matrix right{b, kSize, columns};
  const board::Stopwatch stopwatch;
  for (int i = 0; i < kRepeats; ++i) rung::multiply(result, left, right);
  board::report(name,
                stopwatch.instructions() / (kRepeats * kSize / 64) * 100 / (64 * kSize * columns));
  for (int col = 0; col < columns; ++col) {
    for (int row = 0; row < kSize; ++row) {
      float expected = 0.0F;
      for (int k = 0; k < kSize; ++k)
        expected += left.data[row * left.row_stride + k * left.col_stride] * right(k, col);
      RUNG_TRY(rung::require(result(row, col) == expected, rung::Code::corrupt, "the product"));
    }
  }
  return {};
}

}  // namespace

rung::Status run_image() {
  rung::Rng rng(1);
  for (float& value : a) value = static_cast<float>(rng.below(17) - 8);
  for (float& value : b) value = static_cast<float>(rng.below(17) - 8);
  const rung::Strided left = rung::Matrix{a, kSize, kSize};
  RUNG_TRY(measure("vector_per_100", left, 1));
  RUNG_TRY(measure("batch_per_100", left, 32));
  return measure("transposed_batch_per_100", left.transposed(), 32);
}
