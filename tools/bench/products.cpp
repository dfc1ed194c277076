#include "../../src/math/lanes.hpp"
#include "bench.hpp"
#include "rung/math/product.hpp"

namespace rung::bench {

// Independent chains of multiply-adds in the widest registers that this build uses.
double measure_peak() {
  constexpr int kChains = 12;
  constexpr int kSteps = 10000;
  static float in_and_out[kChains * WidestLanes::kWidth];
  static volatile float factor = 0.5F;
  const double seconds = seconds_each([] {
    WidestLanes::Value sums[kChains];
    for (int i = 0; i < kChains; ++i)
      sums[i] = WidestLanes::load(in_and_out + i * WidestLanes::kWidth);
    const float by = factor;
    for (int step = 0; step < kSteps; ++step) {
#pragma GCC unroll 12
      for (auto& sum : sums) sum = WidestLanes::add_product(WidestLanes::repeat(by), sum, by);
    }
    for (int i = 0; i < kChains; ++i)
      WidestLanes::store(in_and_out + i * WidestLanes::kWidth, sums[i]);
  });
  return 2.0 * kChains * kSteps * WidestLanes::kWidth / seconds;
}

// The three products of a layer's forward and backward pass, and the one of acting.
void time_products(Table& table) {
  for (const int width : {7, 33, 64, 100, 256}) {
    const Eigen::MatrixXf weights = Eigen::MatrixXf::Random(width, width);
    const Eigen::MatrixXf batch = Eigen::MatrixXf::Random(width, 64);
    const Eigen::VectorXf vector = batch.col(0);
    const auto compare = [&](const char* name, const auto& left, const auto& right) {
      Eigen::Matrix<float, Eigen::Dynamic, std::decay_t<decltype(right)>::ColsAtCompileTime> result(
          left.rows(), right.cols());
      const Matrix view{result.data(), width, static_cast<int>(result.cols())};
      const double ours = seconds_each([&] { multiply(view, left, right); });
      const double theirs = seconds_each([&] { result.noalias() = left * right; });
      table.push_back({std::string("product ") + name + ", width " + std::to_string(width),
                       theirs / ours, "x Eigen's speed"});
    };
    compare("W x", weights, vector);
    compare("W X", weights, batch);
    compare("W' X", weights.transpose(), batch);
    compare("X X'", batch, batch.transpose());
  }
}

}  // namespace rung::bench
