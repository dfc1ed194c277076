#include "rung/nn/adam.hpp"

#include <algorithm>
#include <cmath>

#include "rung/core/eigen.hpp"

namespace rung {
namespace {

// Keeps the moments of an unused weight from decaying into subnormal numbers, on which many
// processors are a hundred times slower. It is far too small to move a weight.
constexpr float kTrickle = 1e-30F;

// Weights that take their whole step together, in registers.
constexpr int kGroup = 2 * Eigen::internal::packet_traits<float>::size;

struct Rates {
  float beta1, beta2, mean_gain, mean_square_gain, step, epsilon;
};

template <int Size>
void step_group(const Rates& rates, float* weights, float* gradients, float* means,
                float* mean_squares) {
  using Group = Eigen::Array<float, Size, 1>;
  using View = Eigen::Map<Group>;
  const Group gradient = View(gradients);
  const Group mean = rates.beta1 * View(means) + (rates.mean_gain * gradient + kTrickle);
  const Group mean_square =
      rates.beta2 * View(mean_squares) + (rates.mean_square_gain * gradient.square() + kTrickle);
  View{weights} -= rates.step * mean / (mean_square.sqrt() + rates.epsilon);
  View{means} = mean;
  View{mean_squares} = mean_square;
  View{gradients}.setZero();
}

}  // namespace

[[gnu::flatten]] Status Adam::step(const AdamConfig& config, Span<float> weights,
                                   Span<float> gradients) {
  const int size = mean_.size();
  RUNG_TRY(check_settings(config));
  RUNG_TRY(require(weights.size() == size && gradients.size() == size, Code::wrong_size,
                   "the list of weights or gradients"));
  const float norm = std::sqrt(as_array(gradients).square().sum());
  RUNG_TRY(require(is_finite(norm), Code::not_finite, "the gradient"));
  const float limit = config.max_gradient_norm;
  const float clip = limit > 0.0F ? std::min(1.0F, limit / (norm + 1e-6F)) : 1.0F;

  mean_weight_ += (1.0F - config.beta1) * (1.0F - mean_weight_);
  mean_square_weight_ += (1.0F - config.beta2) * (1.0F - mean_square_weight_);
  const float root = std::sqrt(mean_square_weight_);
  const Rates rates{config.beta1,
                    config.beta2,
                    (1.0F - config.beta1) * clip,
                    (1.0F - config.beta2) * clip * clip,
                    config.learning_rate * root / mean_weight_,
                    config.epsilon * root};
  float* const means = mean_.data();
  float* const mean_squares = mean_square_.data();
  int i = 0;
  for (; i + kGroup <= size; i += kGroup) {
    step_group<kGroup>(rates, &weights[i], &gradients[i], means + i, mean_squares + i);
  }
  for (; i < size; ++i)
    step_group<1>(rates, &weights[i], &gradients[i], means + i, mean_squares + i);
  return {};
}

void Adam::reset() {
  mean_.fill(0.0F);
  mean_square_.fill(0.0F);
  mean_weight_ = mean_square_weight_ = 0.0F;
}

void Adam::fields(Archive& archive) {
  archive.label("adam");
  archive.expect(is_within(archive.field(mean_weight_), 0.0F, 1.0F));
  archive.expect(is_within(archive.field(mean_square_weight_), 0.0F, 1.0F));
  archive.array(mean_);
  for (float& value : mean_square_) archive.expect(archive.field(value) >= 0.0F);
}

}  // namespace rung
