// Scales observations to zero mean and unit variance. It is part of a policy: saved and exported
// with the weights, and frozen whenever the policy only acts.
#pragma once

#include <algorithm>
#include <cmath>

#include "rung/core/span.hpp"

namespace rung {

struct Normaliser {
  static constexpr float kLimit = 10.0F;

  // Both empty if observations are used as they come.
  Span<const float> mean;
  Span<const float> variance;

  void apply(Span<float> observation) const {
    for (int i = 0; i < mean.size(); ++i) {
      const float scaled = (observation[i] - mean[i]) / std::sqrt(variance[i] + 1e-8F);
      observation[i] = std::clamp(scaled, -kLimit, kLimit);
    }
  }
};

}  // namespace rung
