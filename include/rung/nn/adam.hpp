// Adam (Kingma and Ba, 2015) over a flat array, with the gradient clipped by its norm.
#pragma once

#include "rung/core/archive.hpp"
#include "rung/core/arena.hpp"
#include "rung/core/settings.hpp"

namespace rung {

struct AdamConfig {
  float learning_rate = 1e-3F;
  float beta1 = 0.9F;
  float beta2 = 0.999F;
  float epsilon = 1e-8F;
  float max_gradient_norm = 0.0F;

  template <class Visit>
  void settings(Visit&& visit) {
    visit(Setting{"learning_rate", 0, 10, "Adam's step size"}, learning_rate);
    visit(Setting{"beta1", 0, 0.99999F, "decay of Adam's mean"}, beta1);
    visit(Setting{"beta2", 0, 0.99999F, "decay of Adam's mean square"}, beta2);
    visit(Setting{"epsilon", 1e-12F, 1, "added to Adam's divisor"}, epsilon);
    visit(Setting{"max_gradient_norm", 0, kMaxMagnitude,
                  "longer gradients are scaled down; 0 is off"},
          max_gradient_norm);
  }
};

class Adam {
 public:
  constexpr Adam() = default;
  constexpr Adam(Arena& arena, int weights)
      : mean_(arena.take<float>(weights)), mean_square_(arena.take<float>(weights)) {}

  // Moves the weights and zeroes the gradients. A gradient that is not finite changes nothing.
  Status step(const AdamConfig& config, Span<float> weights, Span<float> gradients);
  // The same in parts, so that no call is long. begin_step() gives the factor that clips the
  // gradient. Then move() is called with it, and the same config, until every weight has moved.
  Status begin_step(const AdamConfig& config, Span<const float> gradients, float& factor);
  void move(const AdamConfig& config, float factor, Span<float> weights, Span<float> gradients,
            int first, int count);
  // Forgets all earlier gradients.
  void reset();

  void fields(Archive& archive);

 private:
  Span<float> mean_;
  Span<float> mean_square_;
  // 1 - beta^t, kept as running values: std::pow would link double-precision code.
  float mean_weight_ = 0.0F;
  float mean_square_weight_ = 0.0F;
  std::uint32_t revision_ = 0;  // Counts changes, for a save in slices.
};

// An optimiser that holds its storage.
template <int Weights>
class FixedAdam : public Adam {
 public:
  FixedAdam() {
    Arena arena({memory_, sizeof memory_});
    Adam::operator=(Adam(arena, Weights));
  }
  FixedAdam(const FixedAdam&) = delete;
  FixedAdam& operator=(const FixedAdam&) = delete;

 private:
  std::byte memory_[bytes_for<Adam>(Weights)];
};

}  // namespace rung
