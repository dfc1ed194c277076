#include "rung/math/product.hpp"

#include "rung/core/eigen.hpp"
#include "support/numbers.hpp"

using namespace rung;
using namespace rung::test;

namespace {

// Small whole numbers, whose sums are exact in any order.
Floats whole_numbers(int count, Rng& rng) {
  Floats values(count);
  for (float& value : values) value = static_cast<float>(rng.below(9) - 4);
  return values;
}

Strided view(const Floats& values, int rows, int cols, bool transposed) {
  return {values.data(), rows, cols, transposed ? cols : 1, transposed ? 1 : rows};
}

bool product_is_exact(int rows, int depth, int cols, int variant, Rng& rng) {
  const Floats left = whole_numbers(rows * depth, rng);
  const Floats right = whole_numbers(depth * cols, rng);
  const Floats bias = whole_numbers(rows, rng);
  Floats result = whole_numbers(rows * cols, rng);
  const Strided a = view(left, rows, depth, variant % 2 == 1);
  const Strided b = view(right, depth, cols, variant / 2 % 2 == 1);
  const int start = rng.below(3);
  const ProductOptions options{start == 1 ? bias.data() : nullptr, start == 2, rng.chance(0.5F)};
  Floats expected(result.size());
  for (int place = 0; place < rows * cols; ++place) {
    const int row = place % rows;
    float sum = start == 0 ? 0.0F : start == 1 ? bias[row] : result[place];
    const float* x = a.data + row * a.row_stride;
    const float* y = b.data + place / rows * b.col_stride;
    for (int k = 0; k < depth; ++k) sum += x[k * a.col_stride] * y[k * b.row_stride];
    expected[place] = options.relu ? std::max(sum, 0.0F) : sum;
  }
  multiply({result.data(), rows, cols}, a, b, options);
  return result == expected;
}

}  // namespace

TEST_CASE("the product is exact at every height, with either side transposed", "[math]") {
  Rng rng(1);
  for (int rows = 1; rows <= 150; ++rows) {
    for (const int cols : {1, 2 + rng.below(6), 8 + rng.below(14)}) {
      const int depth = 1 + rng.below(rows % 10 == 0 ? 300 : 40);
      const int variant = rng.below(4);
      INFO(rows << " by " << depth << " by " << cols << ", variant " << variant);
      REQUIRE(product_is_exact(rows, depth, cols, variant, rng));
      REQUIRE(product_is_exact(cols, depth, rows, variant, rng));
    }
  }
}

TEST_CASE("the product takes Eigen's matrices and blocks", "[math]") {
  Eigen::Matrix<float, 3, 3, Eigen::RowMajor> a;
  a << 1, 2, 0, 3, 4, 0, 0, 0, 0;
  const Eigen::Vector2f x(1.0F, -1.0F);
  Eigen::Vector2f y;
  multiply({y.data(), 2, 1}, a.topLeftCorner<2, 2>(), x);
  REQUIRE(y == Eigen::Vector2f(-1.0F, -1.0F));
}
