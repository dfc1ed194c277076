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

Status Adam::step(const AdamConfig& config, Span<float> weights, Span<float> gradients) {
  RUNG_TRY(require(weights.size() == mean_.size(), Code::wrong_size,
                   "the list of weights or gradients"));
  float factor = 1.0F;
  RUNG_TRY(begin_step(config, gradients, factor));
  move(config, factor, weights, gradients, 0, weights.size());
  return {};
}

Status Adam::begin_step(const AdamConfig& config, Span<const float> gradients, float& factor) {
  RUNG_TRY(check_settings(config));
  RUNG_TRY(require(gradients.size() == mean_.size(), Code::wrong_size,
                   "the list of weights or gradients"));
  const float norm = std::sqrt(as_array(gradients).square().sum());
  RUNG_TRY(require(is_finite(norm), Code::not_finite, "the gradient"));
  const float limit = config.max_gradient_norm;
  factor = limit > 0.0F ? std::min(1.0F, limit / (norm + 1e-6F)) : 1.0F;
  mean_weight_ += (1.0F - config.beta1) * (1.0F - mean_weight_);
  mean_square_weight_ += (1.0F - config.beta2) * (1.0F - mean_square_weight_);
  return {};
}

[[gnu::flatten]] void Adam::move(const AdamConfig& config, float factor, Span<float> weights,
                                 Span<float> gradients, int first, int count) {
  ++revision_;
  const float root = std::sqrt(mean_square_weight_);
  const Rates rates{config.beta1,
                    config.beta2,
                    (1.0F - config.beta1) * factor,
                    (1.0F - config.beta2) * factor * factor,
                    config.learning_rate * root / mean_weight_,
                    config.epsilon * root};
  float* const means = mean_.data();
  float* const mean_squares = mean_square_.data();
  const int end = first + count;
  int i = first;
  for (; i + kGroup <= end; i += kGroup) {
    step_group<kGroup>(rates, &weights[i], &gradients[i], means + i, mean_squares + i);
  }
  for (; i < end; ++i)
    step_group<1>(rates, &weights[i], &gradients[i], means + i, mean_squares + i);
}

void Adam::reset() {
  ++revision_;
  mean_.fill(0.0F);
  mean_square_.fill(0.0F);
  mean_weight_ = mean_square_weight_ = 0.0F;
}

void Adam::fields(Archive& archive) {
  archive.label("adam");
  archive.expect(is_within(archive.field(mean_weight_), 0.0F, 1.0F));
  archive.expect(is_within(archive.field(mean_square_weight_), 0.0F, 1.0F));
  archive.steady_array(mean_, revision_);
  if (archive.migrating()) {
    for (float& value : mean_square_) archive.expect(archive.field(value) >= 0.0F);
  } else {
    archive.steady_array(mean_square_, revision_, 0.0F);
  }
  if (archive.loading()) ++revision_;
}

}  // namespace rung
